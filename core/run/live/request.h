// The values that travel round the live loop: what the user has, what was made of it, and what it drew.
#pragma once

#include <future>
#include <memory>
#include <optional>
#include <set>

#include "core/run/instrument/sketch.h"
#include "core/run/session/code.h"

namespace kiln {

enum class Sketching {
  Never,
  Allowed,
  Needed,  // exact frames are slow, so even a live number is only sketched
};

// The user's work at one moment.
struct Request {
  Preset preset;
  OpenTexts open;
  DeviceInfo device;
  int revision = 0;  // changes with every setting that a plan depends on, but not with the code
  bool run = true;   // false while edits are only to be checked
  double previewScale = 1;
  Sketching sketching = Sketching::Never;
  std::shared_future<void> stored;  // ready once the text is safely on disk
};

// Programs, by their contents less comments and spacing.
using ProgramKeys = std::set<std::size_t>;

// What a Runnable has if it is only a sketch of the user's work.
struct SketchInfo {
  std::map<std::string, IdOrder> pictures;  // as in SketchPlan
  ProgramKeys exactKeys;                    // of the code that it stands for
};

struct Runnable {
  Plan plan;
  ProgramKeys keys;
  DeviceInfo device;
  bool variant = false;  // a literal has become an argument, so its timing is not the real code's
  double previewScale = 1;
  std::shared_future<void> stored;
  std::optional<SketchInfo> sketch;
};

struct Prepared {
  Request request;
  Code code;
  ProgramKeys keys;
  bool judged = false;  // the driver has had its say on `code`
  // Of `code` if that is built, and otherwise of the last code that was.
  Binding binding;
  std::shared_ptr<const Runnable> runnable;   // if there is something new to run
  std::shared_ptr<const Runnable> sketch;     // of that, if it can have one
  std::shared_ptr<const Runnable> firstLook;  // a sketch of code that Clang accepts, before the driver has built it

  bool editsLiveNumber = false;
  std::shared_ptr<const Runnable> variant;  // shows that edit with no build

  bool good() const { return judged && code.built && binding.plan; }
};

// The code's diagnostics and, once it is built, those of its arguments and settings.
Diagnostics problemsOf(const Prepared& prepared);

struct Frame {
  std::shared_ptr<const Runnable> source;
  std::string name;  // of the resource shown
  View view;
  FrameInputs inputs;
  Picture picture;               // empty if it is shown as a table, a plot or in three dimensions
  std::optional<Timing> timing;  // missing if it was only shown anew, or comes from a variant
  bool firstLaunch = false;      // a host clock then counts the driver's compiling too
  bool crowded = false;          // a build or another kernel had a share of the same processor
  Diagnostics diagnostics;
  ScriptRequests requests;
};

// A picture that stands in for a frame. It is only ever looked at, so it has no time and no values.
struct Sketch {
  std::shared_ptr<const Runnable> source;
  FrameInputs inputs;
  Lattice lattice;
  Picture picture;  // a pixel for each of the lattice's
};

struct RawValues {
  std::string name;
  int frame = 0;
  Array array;
  // Of a view in three dimensions.
  Array colors;
  Array indices;
  Array normals;

  SceneArrays scene() const { return {array, colors, indices, normals}; }
};

// What kernels printed during one frame, up to a limit.
struct Printed {
  std::string text;
  std::size_t droppedBytes = 0;
};

// Or neither has one.
inline bool hasSameScript(const Plan& one, const Plan& other) {
  return one.script && other.script ? one.script->source == other.script->source : !one.script && !other.script;
}

inline bool isShownAsPicture(const ArrayShape& shape, const View& view) {
  return view.mode == ViewMode::Automatic && shape.picture && !shape.element.isStruct();
}

}  // namespace kiln
