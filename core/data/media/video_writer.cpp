#include "core/data/media/video_writer.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/base/files/files.h"
#include "core/base/files/output_file.h"
#include "core/base/model/text.h"
#include "core/data/display/display.h"
#include "core/data/media/ffmpeg.h"
#include "core/data/media/sound_arguments.h"

namespace kiln {
namespace {

// A GIF counts in hundredths of a second, and browsers show a frame of less than two for ten.
constexpr double kFastestGif = 50;

// For one step of ffmpeg's. It is meant only for one that hangs.
Deadline encoderDeadline() { return {.limit = std::chrono::minutes(10)}; }

std::vector<std::string> encoderFor(const std::string& path) {
  const std::string extension = extensionOf(path);
  // A palette for each frame, so that ffmpeg need not hold them all.
  if (extension == ".gif")
    return {"-vf", "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1", "-f", "gif"};

  // The pixels are those of the screen, which is sRGB: the primaries of BT.709, with a curve of its own.
  const std::string color =
      "scale=out_color_matrix=bt709,format=yuv420p,"
      "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1";
  if (extension == ".webm")
    return {"-vf", color, "-c:v", "libvpx-vp9", "-crf", "24", "-b:v", "0", "-cpu-used", "4", "-f", "webm"};
  if (extension == ".mp4") {
    // The H.264 that players accept has even sides.
    const std::string filters = "pad=ceil(iw/2)*2:ceil(ih/2)*2," + color;
    return {"-vf", filters, "-c:v", "libx264", "-crf", "17", "-movflags", "+faststart", "-f", "mp4"};
  }
  throw Error("Kiln records .mp4, .webm, .gif, and numbered images such as frame%04d.png");
}

// They follow the input of the frames.
std::vector<std::string> argumentsForSound(const std::string& path, const SoundTrack& sound) {
  const std::string extension = extensionOf(path);
  if (!sound.isAudible() || extension == ".gif") return {};
  std::vector<std::string> arguments = asTask(sound.path, [&] { return soundInputArguments(sound.path); });
  arguments.insert(arguments.end(), {"-map", "0:v"});
  std::ranges::copy(soundTrackArguments(sound, 1), std::back_inserter(arguments));
  arguments.insert(arguments.end(), {"-c:a", extension == ".webm" ? "libopus" : "aac", "-ac", "2", "-ar", "48000"});
  return arguments;
}

class VideoWriter : public FrameWriter {
public:
  VideoWriter(const std::string& path, std::vector<std::string> encoder, double fps, const Guard& guard)
      : path_(path),
        encoder_(std::move(encoder)),
        givenFps_(fps),
        writtenFps_(extensionOf(path) == ".gif" ? std::min(fps, kFastestGif) : fps),
        file_(path, guard) {}

  void add(const Array& frame) override {
    asTask("Cannot write " + path_, [&] { encode(frame); });
  }

  void finish() override {
    asTask("Cannot write " + path_, [&] { completeDraft(); });
    file_.commit();
  }

private:
  std::string draftUrl() const { return "file:" + file_.stagingPath(); }

  void start(const std::string& size) {
    // Without -xerror, ffmpeg exits with 0 when it cannot write the end of its file.
    std::vector<std::string> arguments{"-xerror", "-f", "rawvideo", "-pixel_format", "rgb0", "-video_size", size};
    arguments.insert(arguments.end(), {"-framerate", formatNumber(writtenFps_), "-i", "pipe:0"});
    arguments.insert(arguments.end(), encoder_.begin(), encoder_.end());
    arguments.insert(arguments.end(), {"-y", draftUrl()});
    ffmpeg_.emplace("ffmpeg", arguments, "Writing " + path_);
    size_ = size;
  }

  void encode(const Array& frame) {
    if (!frame.shape.picture || frame.shape.element.isStruct())
      throw Error("the data is a list, not a picture. Save it as numbered .npy files");
    // Where the file's rate is the lower, a frame whose moment already has one is left out.
    const double moment = static_cast<double>(given_) * (writtenFps_ / givenFps_);
    ++given_;
    if (moment + 1e-6 < static_cast<double>(written_)) return;

    const Picture picture = toPicture(frame);
    const std::string size = std::to_string(picture.width) + "x" + std::to_string(picture.height);
    if (!ffmpeg_) start(size);
    if (size != size_) throw Error("the size changed from " + size_ + " to " + size);
    ffmpeg_->write(picture.pixels, encoderDeadline());
    ++written_;
  }

  // ffmpeg's word is not enough to replace a user's file on, so the draft is read back.
  void completeDraft() {
    if (!ffmpeg_) throw Error("there are no frames");
    ffmpeg_->finish(encoderDeadline());
    Ffmpeg lister("ffmpeg", {"-i", draftUrl(), "-map", "0:v", "-c", "copy", "-f", "framecrc", "pipe:1"},
                  "Checking " + path_);
    std::int64_t found = 0;
    const auto countFrames = [&](std::string_view line) {
      if (!line.starts_with('#')) ++found;
    };
    lister.readLines(countFrames, encoderDeadline());
    if (found == written_) return;
    throw Error("ffmpeg wrote " + std::to_string(found) + " of its " + std::to_string(written_) +
                " frames. See if the disk is full");
  }

  std::string path_;
  std::vector<std::string> encoder_;
  double givenFps_;
  double writtenFps_;
  std::int64_t given_ = 0;
  std::int64_t written_ = 0;
  std::string size_;
  OutputFile file_;
  std::optional<Ffmpeg> ffmpeg_;
};

}  // namespace

std::unique_ptr<FrameWriter> writeVideo(const std::string& path, double fps, const Guard& guard,
                                        const SoundTrack& sound) {
  std::vector<std::string> encoder;
  asTask("Cannot write " + path, [&] {
    encoder = argumentsForSound(path, sound);
    std::ranges::copy(encoderFor(path), std::back_inserter(encoder));
    Ffmpeg::find("ffmpeg");
    if (!std::isfinite(fps) || fps <= 0) throw Error("the frame rate must be above zero");
  });
  return std::make_unique<VideoWriter>(path, std::move(encoder), fps, guard);
}

}  // namespace kiln
