#include "app/gui/record/recording.h"

#include "core/base/files/files.h"
#include "core/data/display/display.h"
#include "core/data/media/video.h"
#include "core/run/session/filming.h"

namespace kiln::gui {
namespace {

Array frameOf(const Recording& recording, const Plan& plan, Worker& worker, const Deadline& deadline) {
  const Preset& preset = recording.request.preset;
  const std::string extension = extensionOf(recording.path);
  const bool keepsValues = extension == ".npy" || extension == ".exr";
  if (preset.view.isIn3d() && !keepsValues)
    return Filming(preset.view, recording.camera).frameOf(readScene(worker, plan, plan.show, preset.view, deadline));
  const Array values = worker.read(plan.show, deadline).array;
  const bool hasALook = !keepsValues && isShownAsPicture(values.shape, {}) && preset.view != View{};
  return hasALook ? arrayOf(toPicture(values, preset.view)) : values;
}

}  // namespace

Diagnostics record(const Recording& recording, const std::stop_token& stop, const std::function<void(int)>& progress) {
  // First, so that a missing ffmpeg or a folder that cannot be written to costs no wait.
  const Guard guard{recording.reads, kindNamedBy(recording.path)};
  checkRecording(recording.path, recording.timeline.frames, guard);
  const Preset& preset = recording.request.preset;
  const Timeline& timeline = recording.timeline;
  const SoundTrack sound{preset.sound, timeline.start, preset.loop, timeline.frames / timeline.fps};
  const std::unique_ptr<FrameWriter> writer = FrameWriter::open(recording.path, timeline.fps, guard, sound);
  Engine engine(recording.request.device, {}, recording.inputs);
  const Plan plan = engine.plan(preset, recording.request.open, {stop});
  if (plan.show.empty()) throw Error("This kernel has no image or buffer to record.");
  Diagnostics warnings;
  int done = 0;
  // A first frame includes the driver's compiling.
  const auto deadline = [&] { return Deadline{stop, done == 0 ? Seconds() : recording.frameLimit}; };
  runTimeline(
      engine, plan, timeline, deadline, [&](const Diagnostic& warning) { warnings.push_back(warning); },
      [&](Worker& worker, int frame) {
        writer->add(frameOf(recording, plan, worker, deadline()));
        progress(done = frame + 1);
      });
  writer->finish();
  return warnings;
}

}  // namespace kiln::gui
