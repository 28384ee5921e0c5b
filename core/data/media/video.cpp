#include "core/data/media/video.h"

#include <QRegularExpression>
#include <algorithm>
#include <charconv>
#include <filesystem>
#include <optional>
#include <set>

#include "core/base/files/files.h"
#include "core/base/model/error.h"
#include "core/data/media/camera.h"
#include "core/data/media/media.h"
#include "core/data/media/video_reader.h"
#include "core/data/media/video_writer.h"

namespace kiln {
namespace {

bool isFile(const std::string& path) {
  std::error_code missing;
  return std::filesystem::is_regular_file(path, missing);
}

bool isVideo(const std::string& path) {
  static const std::set<std::string> kExtensions{".mp4", ".webm", ".gif", ".mov", ".mkv", ".avi"};
  return kExtensions.contains(extensionOf(path));
}

// A file name with a place for a number. Every other '%' in it is only a character.
struct Numbering {
  std::string before;
  int digits = 0;
  std::string after;

  std::string at(int number) const {
    return before + QString::number(number).rightJustified(digits, '0').toStdString() + after;
  }
};

std::optional<Numbering> numberingOf(const std::string& path) {
  const QRegularExpression pattern("^(.*)%(0[0-9]{1,2})?d([^/]*)$", QRegularExpression::DotMatchesEverythingOption);
  // Latin-1 has a character for each byte, so a name in any encoding comes back as it was.
  const QRegularExpressionMatch match = pattern.match(QString::fromLatin1(QByteArray::fromStdString(path)));
  if (!match.hasMatch() || isVideo(path) || isFile(path)) return std::nullopt;
  const auto part = [&](int group) { return match.captured(group).toLatin1().toStdString(); };
  return Numbering{part(1), match.captured(2).toInt(), part(3)};
}

class SequenceReader : public FrameReader {
public:
  SequenceReader(std::vector<std::string> files, ReadImage readImage)
      : files_(std::move(files)), readImage_(std::move(readImage)) {}

  Array frame(int index, const Deadline& deadline) override {
    const std::string& file = files_[std::max(index, 0) % files_.size()];
    return readImage_ ? readImage_(file, deadline) : readArray(file);
  }

private:
  std::vector<std::string> files_;
  ReadImage readImage_;
};

class SequenceWriter : public FrameWriter {
public:
  SequenceWriter(Numbering names, Guard guard) : names_(std::move(names)), guard_(std::move(guard)) {
    checkWritable(names_.at(0));
    checkOutput(names_.at(0), guard_);
  }

  void add(const Array& frame) override {
    const std::string path = names_.at(next_++);
    checkOutput(path, guard_);
    writeArray(path, frame, /*sixteenBits=*/false, guard_.reads);
  }
  void finish() override {}  // each image is whole as soon as it is added

private:
  Numbering names_;
  Guard guard_;
  int next_ = 0;
};

}  // namespace

bool isMoving(const std::string& path) { return isVideo(path) || numberingOf(path) || path == kCamera; }

std::vector<std::string> numberedImages(const std::string& path) {
  const auto names = numberingOf(path);
  if (!names) return {};
  const int first = isFile(names->at(0)) ? 0 : 1;
  std::vector<std::string> files;
  for (int number = first; isFile(names->at(number)); ++number) files.push_back(names->at(number));
  return files;
}

void checkRecording(const std::string& path, int frames, const Guard& guard) {
  const auto names = numberingOf(path);
  if (!names) return checkOutput(path, guard);
  // The folder is listed, because there may be far more frames to come than files.
  const std::filesystem::path before = std::filesystem::absolute(names->before + "0");
  const std::size_t numberAt = before.filename().string().size() - 1;
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(before.parent_path(), missing)) {
    const std::string name = entry.path().filename();
    const char* numberStart = name.data() + std::min(numberAt, name.size());
    int number = -1;
    std::from_chars(numberStart, name.data() + name.size(), number);
    if (number >= 0 && number < frames) checkOutput(names->at(number), guard);
  }
}

std::unique_ptr<FrameReader> FrameReader::open(const std::string& path, const Deadline& deadline, ReadImage readImage) {
  if (path == kCamera) return openCamera();
  const auto names = numberingOf(path);
  if (!names) return readVideo(path, deadline);
  std::vector<std::string> files = numberedImages(path);
  if (files.empty())
    throw Error("Cannot read numbered images: there is no " + names->at(0) + " or " + names->at(1) + ".");
  return std::make_unique<SequenceReader>(std::move(files), std::move(readImage));
}

std::unique_ptr<FrameWriter> FrameWriter::open(const std::string& path, double fps, const Guard& guard,
                                               const SoundTrack& sound) {
  if (const auto names = numberingOf(path)) return std::make_unique<SequenceWriter>(*names, guard);
  return writeVideo(path, fps, guard, sound);
}

}  // namespace kiln
