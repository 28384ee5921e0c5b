#include "app/cli/render.h"

#include <cstdio>
#include <cstring>

#include "app/cli/outputs.h"
#include "app/cli/run_review.h"
#include "app/cli/watch.h"
#include "core/base/model/data_path.h"
#include "core/base/model/text.h"
#include "core/data/media/media.h"
#include "core/data/media/video.h"
#include "core/run/session/embed.h"
#include "core/run/session/filming.h"
#include "core/run/session/saving.h"

namespace kiln::cli {
namespace {

// A line for each row of a picture, or each element of a list; tabs between pixels and spaces between channels.
void printValues(const Array& array) {
  const ArrayShape& shape = array.shape;
  const std::vector<Field> components = componentsOf(shape.element);
  for (std::size_t i = 0; i < shape.extent.count(); ++i) {
    std::string text;
    for (const Field& component : components) {
      text += formatScalar(array.bytes.data() + i * shape.element.size + component.offset, component.scalar) + ' ';
    }
    const bool endsLine = !shape.picture || (i + 1) % shape.extent.width == 0;
    text.back() = endsLine ? '\n' : '\t';
    std::fputs(text.c_str(), stdout);
  }
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
    throw Error(std::string("Cannot print the values: ") + std::strerror(errno) + ".");
}

// Where -o sends the shown resource: every frame to a video or numbered images, or else the last to a file or stdout.
class RenderOutput {
public:
  // Throws now for what could not be written.
  RenderOutput(const JobFlags& flags, const RenderFlags& render, const Plan& plan, const View& view)
      : render_(render),
        plan_(plan),
        view_(view),
        shown_(plan.show),
        guard_{FilesRead(filesReadBy(flags, plan)), kindNamedBy(render.output)} {
    const bool isSolid = view.mode == ViewMode::Mesh || view.mode == ViewMode::Volume;
    if (isSolid && isMadeToBeLookedAt(render.output)) filming_.emplace(view);
    if (isMoving(render.output)) {
      checkRecording(render.output, flags.frames, guard_);
      frames_ = FrameWriter::open(render.output, flags.fps, guard_,
                                  {plan.sound, flags.time, plan.loop, flags.frames / flags.fps});
    } else if (!isPrinted()) {
      checkOutput(render.output, guard_);
    }
  }

  void addFrame(Worker& worker, const Deadline& deadline) {
    const bool followsScript = render_.show.empty() && render_.watch.empty();
    if (followsScript && plan_.find(worker.shownByScript()) != nullptr) shown_ = worker.shownByScript();
    if (frames_ && !shown_.empty()) frames_->add(frameFrom(worker, deadline));
  }

  void finish(Worker& worker, const Deadline& deadline) {
    if (shown_.empty()) {
      if (isPrinted()) return;
      throw Error("The kernel ran, but has no image or buffer to write. Use -o - to see only what it prints.");
    }
    if (frames_) {
      frames_->finish();
      return;
    }
    if (isPrinted()) return printValues(worker.read(shown_, deadline).array);
    if (view_.mode == ViewMode::Mesh && dataKindOf(render_.output) == DataKind::Vertices)
      return writeMesh(render_.output, readScene(worker, plan_, shown_, view_, deadline), guard_.reads);
    if (filming_) {
      writeArray(render_.output, frameFrom(worker, deadline), false, guard_.reads);
      return;
    }
    NamedArrays outputs;
    for (const std::string& name : resourcesSavedTo(render_.output, plan_, shown_))
      outputs.emplace_back(name, worker.read(name, deadline).array);
    for (const std::string& note : saveResources(render_.output, plan_, outputs, render_.sixteenBits, guard_.reads))
      print({{Severity::Note, {}, note}});
  }

private:
  bool isPrinted() const { return render_.output == "-"; }

  Array frameFrom(Worker& worker, const Deadline& deadline) {
    if (!filming_) return worker.read(shown_, deadline).array;
    return filming_->frameOf(readScene(worker, plan_, shown_, view_, deadline));
  }

  const RenderFlags& render_;
  const Plan& plan_;
  View view_;
  std::optional<Filming> filming_;
  std::string shown_;
  Guard guard_;
  std::unique_ptr<FrameWriter> frames_;
};

}  // namespace

Exit runRender(const JobFlags& flags, const RenderFlags& render) {
  const Deadline deadline = flags.deadline();
  if (render.output != "-" && !isMoving(render.output)) checkWritable(render.output);
  std::optional<PresetOutput> presetOutput;
  if (!render.savePreset.empty()) presetOutput.emplace(flags, render.savePreset);

  Preset preset = presetOf(flags);
  if (!render.show.empty()) preset.show = render.show;
  Engine engine = openEngine(flags, deadline);
  const Planned unwatched = prepareTriedPlan(flags, preset, engine, deadline);
  Plan plan = unwatched.planOrThrow();
  std::optional<WatchPlan> watch;
  if (!render.watch.empty()) {
    WatchTarget target = watchTargetOf(render.watch, preset);
    target.pass = render.watchPass;
    target.visit = render.visit;
    std::vector<FrameInputs> frames(flags.frames);
    for (int frame = 0; frame < flags.frames; ++frame) frames[frame] = flags.frameInputs(frame);
    plan = withWidestRanges(plan, {}, frames, engine, deadline);
    watch = planWatch(plan, target, engine, deadline);
    plan = watch->plan;
  }
  // Before the run, so that the preset gets the code that ran even if its file is edited meanwhile.
  if (render.embed) embedSources(preset, render.savePreset);
  if (presetOutput) presetOutput->check(preset, plan);
  // The view is of what the preset shows.
  const bool showsAnother = !render.show.empty() || !render.watch.empty();
  RenderOutput output(flags, render, plan, showsAnother ? View() : preset.view);

  RunReview review(flags, engine, unwatched);
  review.run(plan, deadline, [&](Worker& worker) { output.addFrame(worker, deadline); });

  Worker& worker = engine.worker(deadline);
  if (watch) print({{Severity::Note, {}, describe(readWatch(*watch, worker, deadline))}});
  output.finish(worker, deadline);
  if (presetOutput) presetOutput->save(preset, plan);
  return review.conclude(deadline);
}

}  // namespace kiln::cli
