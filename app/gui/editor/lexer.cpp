#include "app/gui/editor/lexer.h"

#include <string>

#include "app/gui/style/theme.h"
#include "core/base/model/element.h"
#include "core/base/model/text.h"
#include "core/code/lua/tokens.h"

namespace kiln::gui {
namespace {

constexpr const char* kKeywords =
    "kernel __kernel global __global local __local constant __constant private __private read_only __read_only "
    "write_only __write_only read_write __read_write __attribute__ break case const continue default do else enum "
    "extern false for goto if inline restrict return sizeof static struct switch true typedef union volatile while "
    "__global__ __device__ __host__ __shared__ __constant__ __restrict__ __forceinline__";

constexpr const char* kFunctions =
    "get_global_id get_global_size get_global_offset get_local_id get_local_size get_group_id get_num_groups "
    "get_work_dim barrier mem_fence printf read_imagef read_imagei read_imageui write_imagef write_imagei "
    "write_imageui get_image_width get_image_height get_image_depth get_image_dim abs abs_diff acos add_sat all any "
    "asin atan atan2 bitselect cbrt ceil clamp clz copysign cos cosh cospi cross degrees distance dot erf exp exp2 "
    "exp10 fabs fast_distance fast_length fast_normalize floor fma fmax fmin fmod fract hypot isfinite isinf isnan "
    "length log log2 log10 mad mad24 max min mix mul24 mul_hi normalize popcount pow pown powr radians rint rotate "
    "round rsqrt select shuffle shuffle2 sign sin sincos sinh sinpi smoothstep sqrt step sub_sat tan tanh trunc "
    "native_cos native_divide native_exp native_exp2 native_log native_log2 native_powr native_recip native_rsqrt "
    "native_sin native_sqrt native_tan atomic_add atomic_sub atomic_inc atomic_dec atomic_min atomic_max atomic_and "
    "atomic_or atomic_xor atomic_xchg atomic_cmpxchg vload_half vstore_half threadIdx blockIdx blockDim gridDim "
    "__syncthreads atomicAdd";

struct Vocabulary {
  std::string types =
      "void bool signed unsigned size_t ptrdiff_t intptr_t uintptr_t event_t sampler_t image1d_t image1d_array_t "
      "image1d_buffer_t image2d_t image2d_array_t image3d_t";
  std::string functions = kFunctions;

  Vocabulary() {
    for (const char* lanes : {"", "2", "3", "4", "8", "16"}) {
      for (const char* word : {" vload", " vstore"}) functions.append(word).append(lanes);
      for (int scalar = 0; scalar <= static_cast<int>(Scalar::Double); ++scalar) {
        const std::string type = nameOf(static_cast<Scalar>(scalar)) + lanes;
        types.append(" ").append(type);
        functions.append(" as_").append(type);
        for (const char* mode : {"", "_sat", "_rte", "_sat_rte"})
          functions.append(" convert_").append(type).append(mode);
      }
    }
  }
};

class KernelLexer : public QsciLexerCPP {
public:
  explicit KernelLexer(QObject* parent) : QsciLexerCPP(parent) {
    setFoldComments(true);
    setFoldCompact(false);
  }

  const char* keywords(int set) const override {
    static const Vocabulary kWords;
    // The sets that the C++ lexer styles as Keyword, KeywordSet2 and GlobalClass.
    switch (set) {
      case 1: return kKeywords;
      case 2: return kWords.types.c_str();
      case 4: return kWords.functions.c_str();
      default: return nullptr;
    }
  }
};

class ScriptLexer : public QsciLexerLua {
public:
  explicit ScriptLexer(QObject* parent) : QsciLexerLua(parent) { setFoldCompact(false); }

  const char* keywords(int set) const override {
    static const std::string kLuaKeywords = joined(lua::keywords(), " ");
    // The sets that it styles as Keyword, BasicFunctions and StringTableMathsFunctions.
    switch (set) {
      case 1: return kLuaKeywords.c_str();
      case 2: return "run read write swap size show control print on_start on_frame";
      case 3: return QsciLexerLua::keywords(set);
      default: return nullptr;
    }
  }
};

using Styles = std::vector<std::pair<int, QColor>>;

Styles stylesOfKernels(const Colors& c) {
  using L = QsciLexerCPP;
  return {{L::Keyword, c.keyword},        {L::KeywordSet2, c.type},          {L::GlobalClass, c.builtIn},
          {L::Number, c.number},          {L::DoubleQuotedString, c.string}, {L::SingleQuotedString, c.string},
          {L::Comment, c.comment},        {L::CommentLine, c.comment},       {L::CommentDoc, c.comment},
          {L::CommentLineDoc, c.comment}, {L::CommentDocKeyword, c.comment}, {L::CommentDocKeywordError, c.comment},
          {L::PreProcessor, c.directive}, {L::UnclosedString, c.string},     {L::PreProcessorComment, c.comment}};
}

Styles stylesOfScripts(const Colors& c) {
  using L = QsciLexerLua;
  return {{L::Keyword, c.keyword},      {L::BasicFunctions, c.builtIn}, {L::StringTableMathsFunctions, c.type},
          {L::Number, c.number},        {L::String, c.string},          {L::Character, c.string},
          {L::LiteralString, c.string}, {L::UnclosedString, c.string},  {L::Comment, c.comment},
          {L::LineComment, c.comment}};
}

}  // namespace

QsciLexer* newLexer(Syntax syntax, QObject* parent) {
  if (syntax == Syntax::Lua) return new ScriptLexer(parent);
  return new KernelLexer(parent);
}

void restyleLexer(QsciLexer& lexer, Syntax syntax) {
  const Colors& c = colors();
  lexer.setDefaultPaper(c.base);
  lexer.setDefaultColor(c.text);
  lexer.setDefaultFont(codeFont());
  lexer.setPaper(c.base);
  lexer.setColor(c.text);
  lexer.setFont(codeFont());
  for (const auto& [style, color] : syntax == Syntax::Lua ? stylesOfScripts(c) : stylesOfKernels(c))
    lexer.setColor(color, style);
  // The lexer knows neither the device's macros nor the preset's, so it must not grey out branches.
  Q_EMIT lexer.propertyChanged("lexer.cpp.track.preprocessor", "0");
}

}  // namespace kiln::gui
