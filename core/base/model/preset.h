// What the user said: the code, and every choice made about running it. File paths in here are absolute, or relative
// to the working folder; only a .kiln file holds them relative to itself.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/model/address.h"
#include "core/base/model/array.h"
#include "core/base/model/diagnostic.h"
#include "core/base/model/live_sources.h"
#include "core/base/model/view.h"

namespace kiln {

// A value as it would follow "=" in `--set`: "0.5", "1,0.5,0", "local_x * 2", "true". It stays text until it is bound,
// because only the kernel's signature tells whether "look.step" is a struct's field or the key `step`.
struct SettingText {
  std::string text;
  Location where;
  bool operator==(const SettingText& other) const { return text == other.text; }
};

// By path: "gain" (the key `value` is never spelt out), "gain.max", "look.tint", "src.file".
// Add to it through `assign`.
using Assignments = std::map<std::string, SettingText>;

// Sets one path, and drops the keys that it overrules: a new `file` ends a `fill`.
void assign(Assignments& assignments, std::string_view path, SettingText said);
// Drops `path` and the keys that setting it would overrule.
void unassign(Assignments& assignments, std::string_view path);

using Defines = std::map<std::string, std::string>;
using RangeText = std::vector<std::string>;  // one to three expressions; none means automatic

enum class Language { OpenCL, Cuda };

struct Source {
  // The linked file. For embedded code, the name that diagnostics carry: the preset's own path, with "#PASS" after it
  // where the code is a pass's.
  std::string path;
  std::optional<std::string> code;  // embedded text
  int firstLine = 1;                // the line of `path` on which `code` starts
  Language language = Language::OpenCL;
  bool operator==(const Source& other) const {
    return code == other.code && language == other.language && (code || path == other.path);
  }
  bool empty() const { return path.empty() && !code; }
};

struct Pass {
  std::string name;  // empty: the kernel's
  std::string kernel;
  Source source;  // empty: the enclosing group's, else the preset's
  bool enabled = true;
  bool once = false;
  std::string repeat;  // an expression; empty means 1
  RangeText global;
  RangeText local;
  RangeText offset;
  bool roundUp = false;
  bool overwrite = false;
  Assignments args;
  std::vector<Pass> passes;  // a group has these in place of a kernel
  SettingText origin;        // only where it stands in its file

  bool operator==(const Pass&) const = default;
  const std::string& label() const { return name.empty() ? kernel : name; }
};

// The tuner's winner on one device.
struct Tuning {
  std::map<std::string, RangeText> local;  // by pass
  Defines defines;
  double medianMs = 0;
  bool operator==(const Tuning&) const = default;
};

// How many elements of each output a trial run wrote, where that is more than Kiln had guessed. The user did not say
// it, so it is never saved, and makes no difference between presets.
struct Reached {
  std::map<std::string, std::size_t> elements;
  bool operator==(const Reached& /*other*/) const { return true; }
};

// The top left of a node in the patch graph.
struct NodePlace {
  int x = 0;
  int y = 0;
  bool operator==(const NodePlace&) const = default;
};

struct Preset {
  std::string title;
  std::string description;
  Source source;
  std::optional<Extent> size;
  std::string show;
  std::string options;
  std::vector<std::string> includes;
  Defines defines;
  Assignments args;       // for every pass that has the argument
  Assignments resources;  // by resource: "cells.keep"

  // A lone kernel's launch; with `passes`, the ranges of those that give none. No kernel: the first that can run.
  std::string kernel;
  RangeText global;
  RangeText local;
  RangeText offset;
  bool roundUp = false;
  std::vector<Pass> passes;
  Source script;  // in Lua. If there is one, it decides which passes run

  std::string flops;  // expressions for the work of one frame
  std::string bytes;
  double outliers = 0;  // the share of values in which devices may differ

  View view;
  std::map<std::string, Assignments> snapshots;  // paths as in `--set`: "[PASS:]NAME"
  std::map<std::string, Pass> kernels;           // the values and ranges of the file's other kernels, while one runs
  std::map<std::string, Tuning> devices;         // by device name
  Reached reached;
  std::string sound;  // a file, or one of Kiln's sources
  std::optional<Loop> loop;
  std::map<std::string, NodePlace> graph;  // of the nodes that the user has moved
  bool operator==(const Preset&) const = default;
};

// Calls `visit` on every pass and group, in order, a group before its members.
template <class Passes, class Visit>
void forEachPass(Passes& passes, const Visit& visit) {
  for (auto& pass : passes) {
    visit(pass);
    forEachPass(pass.passes, visit);
  }
}

// Sets `address` over whatever the preset said of it, as `--set` does. Throws if there is no such pass.
void set(Preset& preset, const Address& address, const SettingText& said);
// Forgets it, so that the kernel's comment or Kiln's guess applies again.
void unset(Preset& preset, const Address& address);
// The same for an address that is still text, as it is in a flag or a snapshot.
void set(Preset& preset, std::string_view address, const SettingText& said);
void unset(Preset& preset, std::string_view address);

// It beats what the tuner found.
void setDefine(Preset& preset, const std::string& name, const std::string& value);

// Puts the present kernel's values and ranges aside, and takes up those of `kernel`. One that has none yet keeps only
// the input files.
void switchKernel(Preset& preset, const std::string& kernel);

// The sources in use, each once, the preset's own first.
std::vector<Source> sourcesOf(const Preset& preset);

// Whether an assignment's text is the path of a file, as that of "src.file" is.
bool isFilePath(std::string_view assignment, std::string_view text);

// Kiln's own pictures stand where a file could, as "kiln:coffee".
constexpr std::string_view kBuiltInPrefix = "kiln:";
constexpr std::string_view kSamplePhotograph = "kiln:coffee";

}  // namespace kiln
