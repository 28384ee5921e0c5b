#include "core/run/instrument/lean_build.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "core/base/model/text.h"
#include "core/code/source/places.h"

namespace kiln {
namespace {

// The first is the include guard of Clang's opencl-c.h.
constexpr std::string_view kLeanOptions = " -D_OPENCL_H_ -DKILN_LEAN";

// Kernels make noise of `fract(sin(x) * 43758.5f)`, so a sine has to be right to its last digits for large angles too.
// The angle is therefore reduced in doubles. Adding 1.5 * 2^52 rounds it, and leaves its parity in the lowest bit.
// The polynomial is Taylor's, which is within 1e-9 over the quarter turn that remains.
constexpr const char* kSine = R"(#pragma OPENCL EXTENSION cl_khr_fp64 : enable
static inline float kiln_sine(double half_turns) {
  double shifted = half_turns + 6755399441055744.0;
  float r = (half_turns - (shifted - 6755399441055744.0)) * 3.141592653589793;
  float q = r * r;
  float q2 = q * q;
  float low = -1 / 6.0f + q * (1 / 120.0f);
  float middle = -1 / 5040.0f + q * (1 / 362880.0f);
  float high = -1 / 39916800.0f + q * (1 / 6227020800.0f);
  float sine = r + r * q * (low + q2 * (middle + q2 * high));
  return __builtin_astype(__builtin_astype(sine, uint) ^ ((uint)__builtin_astype(shifted, ulong) << 31), float);
}
)";

// One lane of each, where {0} and {1} are that lane of the arguments. Clang's own built-ins call the C library.
const std::map<std::string, std::string>& quickLanes() {
  static const std::map<std::string, std::string> kLanes{{"sin", "kiln_sine({0} * 0.3183098861837907)"},
                                                         {"cos", "kiln_sine({0} * 0.3183098861837907 + 0.5)"},
                                                         {"exp", "__builtin_expf({0})"},
                                                         {"exp2", "__builtin_exp2f({0})"},
                                                         {"log", "__builtin_logf({0})"},
                                                         {"log2", "__builtin_log2f({0})"},
                                                         {"log10", "__builtin_log10f({0})"},
                                                         {"pow", "__builtin_powf({0}, {1})"},
                                                         {"powr", "__builtin_powf({0}, {1})"},
                                                         {"hypot", "__builtin_sqrtf({0} * {0} + {1} * {1})"}};
  return kLanes;
}

// The suffixes that name each lane of a float or of a short vector of floats; none for any other type.
std::vector<std::string> laneSuffixesOf(const std::string& type) {
  if (type == "float") return {""};
  std::vector<std::string> suffixes{".x", ".y", ".z", ".w"};
  for (; suffixes.size() > 1; suffixes.pop_back()) {
    if (type == "float" + std::to_string(suffixes.size())) return suffixes;
  }
  return {};
}

// `lane` is a pattern as in quickLanes.
std::string forEachLane(const std::string& lane, const std::vector<std::string>& suffixes, const char* between) {
  std::vector<std::string> lanes;
  lanes.reserve(suffixes.size());
  for (const std::string& suffix : suffixes)
    lanes.push_back(fmt::format(fmt::runtime(lane), "a" + suffix, "b" + suffix));
  return joined(lanes, between);
}

// Its arguments are called a and b.
std::optional<std::string> quickBodyOf(const ProgramMap::BuiltIn& builtIn) {
  const std::vector<std::string>& types = builtIn.parameters;
  if (types.empty() || types.size() > 2 || types.front() != types.back()) return std::nullopt;
  const std::vector<std::string> suffixes = laneSuffixesOf(types.front());
  if (suffixes.empty()) return std::nullopt;

  if (const auto lane = quickLanes().find(builtIn.name); lane != quickLanes().end())
    return fmt::format("return ({})({});", builtIn.result, forEachLane(lane->second, suffixes, ", "));
  const std::string length = "__builtin_sqrtf(" + forEachLane("{0} * {0}", suffixes, " + ") + ")";
  if (builtIn.name == "length") return "return " + length + ";";
  if (builtIn.name == "distance") return "a -= b; return " + length + ";";
  if (builtIn.name == "normalize") return "float size = " + length + "; return size == 0 ? a : a / size;";
  return std::nullopt;
}

std::string declarationOf(const ProgramMap::BuiltIn& builtIn, Mathematics mathematics) {
  const std::string head = builtIn.result + " __attribute__((overloadable)) " + builtIn.name;
  const std::optional<std::string> body = mathematics == Mathematics::Quick ? quickBodyOf(builtIn) : std::nullopt;
  if (!body) return head + "(" + joined(builtIn.parameters, ", ") + ");\n";
  const std::string& type = builtIn.parameters.front();
  const std::string parameters = type + " a" + (builtIn.parameters.size() == 2 ? ", " + type + " b" : "");
  return "static inline " + head + "(" + parameters + ") { " + *body + " }\n";
}

}  // namespace

bool canBuildLean(const DeviceInfo& device) {
  const bool hasDoubles = std::ranges::count(device.extensions, "cl_khr_fp64") > 0;
  return device.platform == "Portable Computing Language" && device.type == DeviceType::Cpu && hasDoubles;
}

std::set<ProgramMap::BuiltIn> builtInsCalledIn(const ProgramMap& map) {
  std::set<ProgramMap::BuiltIn> all;
  for (const ProgramMap::Function& function : map.functions)
    all.insert(function.builtIns.begin(), function.builtIns.end());
  return all;
}

Program leanProgram(Program program, const std::set<ProgramMap::BuiltIn>& builtIns, Mathematics mathematics) {
  std::string prelude = std::string("#ifdef KILN_LEAN\n") + kSine;
  for (const ProgramMap::BuiltIn& builtIn : builtIns) {
    // printf is the one that is not overloaded, and another header declares it.
    if (builtIn.name != "printf" && !builtIn.name.starts_with("__")) prelude += declarationOf(builtIn, mathematics);
  }
  program.options += kLeanOptions;
  return withPrelude(std::move(program), prelude + "#endif\n");
}

bool undoLeanBuild(Program& program) {
  if (!program.options.ends_with(kLeanOptions)) return false;
  program.options.resize(program.options.size() - kLeanOptions.size());
  return true;
}

}  // namespace kiln
