#include "core/code/cuda/words.h"

#include <algorithm>

namespace kiln::cuda {
namespace {

// Each list is words between spaces.
using List = std::string_view;

constexpr List kKeywords =
    " kernel global local constant generic read_only write_only read_write restrict half quad uniform pipe complex"
    " imaginary vec_step sampler_t event_t queue_t ndrange_t clk_event_t reserve_id_t image1d_t image1d_array_t"
    " image1d_buffer_t image2d_t image2d_array_t image3d_t cl_mem_fence_flags memory_order memory_scope kernel_exec"
    " MAXFLOAT M_PI_F M_PI_2_F M_PI_4_F M_1_PI_F M_2_PI_F M_E_F M_LN2_F M_LN10_F M_LOG2E_F M_SQRT2_F M_SQRT1_2_F ";

constexpr List kBuiltIns =
    " abs abs_diff acos acosh acospi add_sat all any asin asinh asinpi atan atan2 atan2pi atanh atanpi barrier"
    " bitselect"
    " cbrt ceil clamp clz copysign cos cosh cospi cross ctz degrees distance dot erf erfc exp exp10 exp2 expm1 fabs"
    " fast_distance fast_length fast_normalize fdim floor fma fmax fmin fmod fract frexp hadd hypot ilogb isequal"
    " isfinite isgreater isgreaterequal isinf isless islessequal islessgreater isnan isnormal isnotequal isordered"
    " isunordered ldexp length lgamma lgamma_r log log10 log1p log2 logb mad mad24 mad_hi mad_sat max maxmag mem_fence"
    " min minmag mix modf mul24 mul_hi nan nextafter normalize popcount pow pown powr prefetch printf radians remainder"
    " remquo rhadd rint rootn rotate round rsqrt select shuffle shuffle2 sign signbit sin sincos sinh sinpi smoothstep"
    " sqrt step sub_sat tan tanh tanpi tgamma trunc upsample get_global_id get_global_size get_global_offset"
    " get_global_linear_id get_group_id get_local_id get_local_linear_id get_local_size get_num_groups get_work_dim"
    " uchar ushort uint ulong size_t NULL INFINITY NAN HUGE_VAL HUGE_VALF M_PI M_PI_2 M_PI_4 M_1_PI M_2_PI M_E M_LN2"
    " M_LN10 M_LOG2E M_LOG10E M_SQRT2 M_SQRT1_2 M_2_SQRTPI CHAR_BIT CHAR_MAX CHAR_MIN SCHAR_MAX SCHAR_MIN UCHAR_MAX"
    " SHRT_MAX SHRT_MIN USHRT_MAX INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN ULONG_MAX true false ";

constexpr List kBuiltInPrefixes =
    " native_ vload vstore read_image write_image get_image_ work_group_ sub_group_ async_work_ CLK_ FLT_ DBL_ kiln_ ";

// What follows "atomic_" or "atom_".
constexpr List kAtomics = " add sub xchg inc dec cmpxchg min max and or xor init load store exchange int uint flag ";

constexpr List kScalars = " char uchar short ushort int uint long ulong half float double ";

struct Family {
  List prefixes;
  const char* what;
};

constexpr Family kUnsupported[] = {
    {" __nanosleep __pipeline ", "the synchronisation intrinsic"},
    {" coalesced_ binary_partition labeled_partition memcpy_async this_cluster this_multi_grid ",
     "the cooperative groups name"},
    {" thrust cub$ cuda nvcuda wmma curand cublas cufft cv$ glm$ at$ torch$ Eigen$ ", "the library name"},
    {" __nv_ nv_bfloat __bfloat __float2bfloat ", "the reduced-precision name"},
    {" surf1D surf2DL surfCube ", "the surface function"},
    {" tex1DL tex1DG tex2DLo tex2Dg tex2DG tex3DL tex3DG texCube ", "the texture read"},
    {" malloc$ free$ ", "the run-time function"},
    {" __ atomic ", "the intrinsic"},
};

// A prefix that ends in '$' is a whole word.
bool hasPrefix(List prefixes, const std::string& word) {
  for (std::size_t length = 1; length <= word.size(); ++length) {
    if (listed(prefixes, word.substr(0, length))) return true;
  }
  return listed(prefixes, word + "$");
}

std::pair<std::string, std::string> splitLanes(const std::string& word) {
  const std::size_t digits = word.find_last_not_of("0123456789") + 1;
  return {word.substr(0, digits), word.substr(digits)};
}

}  // namespace

bool listed(std::string_view list, const std::string& word) {
  return !word.empty() && list.find(" " + word + " ") != List::npos;
}

bool isWordCharacter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

std::string withWords(std::string_view text, const std::function<std::string(const std::string&)>& change) {
  std::string result;
  for (auto at = text.begin(); at != text.end();) {
    const auto end = std::find_if_not(at, text.end(), isWordCharacter);
    result += end == at ? std::string(1, *at) : change(std::string(at, end));
    at = std::max(end, at + 1);
  }
  return result;
}

std::vector<std::string> wordsIn(std::string_view text) {
  std::vector<std::string> words;
  withWords(text, [&](const std::string& word) { return words.emplace_back(word); });
  return words;
}

bool isKeyword(const std::string& word) {
  const auto [scalar, lanes] = splitLanes(word);
  return listed(kKeywords, word) || (listed(kScalars, scalar) && listed(" 8 16 ", lanes)) ||
         (scalar == "half" && listed(" 2 3 4 ", lanes));
}

bool isReserved(const std::string& word) {
  const auto [scalar, lanes] = splitLanes(word);
  const std::string head = word.substr(0, word.find('_'));
  const std::string tail = word.substr(std::min(head.size() + 1, word.size()));
  const bool isAtomic = listed(" atomic atom ", head) && listed(kAtomics, tail);
  const bool isHalfMath =
      head == "half" && listed(" cos divide exp exp2 log log2 powr recip rsqrt sin sqrt tan ", tail);
  const std::string convertedTo = splitLanes(tail.substr(0, tail.find('_'))).first;
  const bool isConversion = listed(" convert as ", head) && listed(kScalars, convertedTo);
  const bool isFunction =
      listed(kBuiltIns, word) || hasPrefix(kBuiltInPrefixes, word) || isAtomic || isHalfMath || isConversion;
  return isKeyword(word) || listed(kScalars, scalar) || isFunction;
}

std::optional<std::string> describeUnsupported(const std::string& word) {
  for (const auto& [prefixes, what] : kUnsupported) {
    if (hasPrefix(prefixes, word)) return std::string(what) + " '" + word + "'";
  }
  return std::nullopt;
}

std::string refusalOf(const std::string& what, const std::string& advice) {
  return "Kiln cannot translate " + what + " to OpenCL." + (advice.empty() ? "" : " " + advice);
}

}  // namespace kiln::cuda
