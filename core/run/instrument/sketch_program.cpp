#include "core/run/instrument/sketch_program.h"

#include <algorithm>

#include "core/base/model/error.h"
#include "core/code/source/places.h"
#include "core/run/instrument/extra_arguments.h"

namespace kiln {
namespace {

// The lanes of `ids` are the members of SketchIds, in order.
constexpr const char* kTrueIds = R"(
static inline size_t kiln_global_id(uint16 ids, uint d) {
  if (!ids.s0 || d > 1) return get_global_id(d);
  uint column = get_global_id(0) < ids.s1 ? get_global_id(0) : ids.s1;
  uint row = get_global_id(1);
  return d == 0 ? ids.s2 + ids.s3 * column + ids.s4 * row : ids.s5 + ids.s6 * column + ids.s7 * row;
}
static inline size_t kiln_global_size(uint16 ids, uint d) {
  return !ids.s0 || d > 1 ? get_global_size(d) : d == 0 ? ids.s8 : ids.s9;
}
static inline size_t kiln_local_size(uint16 ids, uint d) {
  return !ids.s0 || d > 1 ? get_local_size(d) : d == 0 ? ids.sa : ids.sb;
}
static inline size_t kiln_local_id(uint16 ids, uint d) {
  return ids.s0 ? kiln_global_id(ids, d) % kiln_local_size(ids, d) : get_local_id(d);
}
static inline size_t kiln_group_id(uint16 ids, uint d) {
  return ids.s0 ? kiln_global_id(ids, d) / kiln_local_size(ids, d) : get_group_id(d);
}
static inline size_t kiln_num_groups(uint16 ids, uint d) {
  return ids.s0 ? kiln_global_size(ids, d) / kiln_local_size(ids, d) : get_num_groups(d);
}
)";

// Each follows "get_" in a built-in's name, and "kiln_" in that of the function which stands in for it.
constexpr std::array kIdFunctions{"global_id", "global_size", "local_size", "local_id", "group_id", "num_groups"};

bool asksForAnId(const std::string& builtIn) {
  return std::ranges::any_of(kIdFunctions, [&](const char* name) { return builtIn == std::string("get_") + name; });
}

// Whether its result, or its effect, depends on which other work-items run.
bool involvesOtherItems(const std::string& builtIn) {
  constexpr std::array kPrefixes{"barrier",         "atom",     "async_",    "wait_group", "work_group", "sub_group",
                                 "intel_sub_group", "enqueue_", "read_pipe", "write_pipe", "reserve_"};
  const bool cooperates =
      std::ranges::any_of(kPrefixes, [&](const char* prefix) { return builtIn.starts_with(prefix); });
  const bool asksAboutTheRange = builtIn.starts_with("get_") && !builtIn.starts_with("get_image_");
  return cooperates || (asksAboutTheRange && !asksForAnId(builtIn));
}

// The functions that call such a built-in, however indirectly.
template <class Test>
std::set<int> functionsCalling(const ProgramMap& map, const Test& isSought) {
  std::set<int> functions;
  for (int i = 0; i < std::ssize(map.functions); ++i) {
    if (std::ranges::any_of(map.functions[i].builtIns, isSought, &ProgramMap::BuiltIn::name)) functions.insert(i);
  }
  return withCallers(map, functions);
}

std::string idMacros() {
  std::string text;
  for (const std::string name : kIdFunctions) {
    text.append("#undef get_").append(name).append("\n#define get_").append(name);
    text.append("(d) kiln_").append(name).append("(kiln_ids, d)\n");
  }
  return text;
}

std::set<ProgramMap::BuiltIn> builtInsOf(const ProgramMap& map) {
  std::set<ProgramMap::BuiltIn> all = builtInsCalledIn(map);
  std::erase_if(all, [](const ProgramMap::BuiltIn& builtIn) { return asksForAnId(builtIn.name); });
  for (const char* name : kIdFunctions) all.insert({std::string("get_") + name, "size_t", {"uint"}});
  return all;
}

}  // namespace

std::optional<SketchProgram> rewriteForSketch(const Program& program, const ProgramMap& map, const DeviceInfo& device,
                                              Mathematics mathematics) {
  if (map.error) return std::nullopt;
  SketchProgram sketch{program};
  try {
    const ExtraArguments ids{"uint16 kiln_ids", "kiln_ids"};
    sketch.program.text = withEdits(program.text, passDown(program, map, functionsCalling(map, asksForAnId), ids));
  } catch (const Error&) {
    return std::nullopt;
  }
  sketch.program = withPrelude(sketch.program, kTrueIds + idMacros());
  sketch.program.options += " -w";
  if (canBuildLean(device)) sketch.program = leanProgram(sketch.program, builtInsOf(map), mathematics);

  const std::set<int> dependent = functionsCalling(map, involvesOtherItems);
  for (int i = 0; i < std::ssize(map.functions); ++i) {
    if (map.functions[i].kernel && !dependent.contains(i)) sketch.independentKernels.insert(map.functions[i].name);
  }
  sketch.prints = !functionsCalling(map, [](const std::string& name) { return name == "printf"; }).empty();
  return sketch;
}

}  // namespace kiln
