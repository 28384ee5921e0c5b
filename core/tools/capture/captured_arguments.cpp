#include "core/tools/capture/captured_arguments.h"

#include <CL/cl.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <limits>

#include "core/base/files/files.h"
#include "core/base/model/text.h"
#include "core/tools/capture/captured_images.h"
#include "core/tools/capture/captured_pictures.h"

namespace kiln {
namespace {

using journal::Moment;
using journal::Passed;

std::string lanesIn(const std::string& bytes, const Field& field) {
  std::vector<std::string> lanes;
  lanes.reserve(field.lanes);
  for (int lane = 0; lane < field.lanes; ++lane)
    lanes.push_back(formatScalar(
        reinterpret_cast<const std::byte*>(bytes.data()) + field.offset + lane * sizeOf(field.scalar), field.scalar));
  return joined(lanes, ",");
}

struct Span {
  double least = std::numeric_limits<double>::max();
  double most = std::numeric_limits<double>::lowest();

  void add(double value) {
    least = std::min(least, value);
    most = std::max(most, value);
  }
  // As a verdict takes it.
  double scale() const { return std::max(most - least, 0.01 * std::max(std::abs(least), std::abs(most))); }
};

// A verdict's tolerance follows the range of the reference. What a program has left in the rest of a buffer can be so
// large that any result would pass.
std::optional<double> toleranceBesideLeftovers(const std::string& before, const std::string& after, Scalar scalar) {
  const std::size_t size = sizeOf(scalar);
  Span all;
  Span written;
  for (std::size_t at = 0; at + size <= after.size(); at += size) {
    const double value = readScalar(reinterpret_cast<const std::byte*>(&after[at]), scalar);
    if (!std::isfinite(value)) continue;
    all.add(value);
    if (after.compare(at, size, before, at, size) != 0) written.add(value);
  }
  if (written.least > written.most || all.scale() < 100 * written.scale()) return std::nullopt;
  return 1e-4 * written.scale();
}

// Whether Kiln lets one list be both.
bool areAlike(const Element& one, const Element& other) {
  if (one.isStruct() || other.isStruct()) return one == other;
  return sizeOf(one.scalar) == sizeOf(other.scalar) && isFloat(one.scalar) == isFloat(other.scalar);
}

class ArgumentWriter {
public:
  ArgumentWriter(Preset& preset, const CapturedLaunch& launch, const Kernel& kernel, const journal::Spool& spool,
                 CaptureFolder& folder, std::string dataFolder, Diagnostics& notes)
      : preset_(preset),
        launch_(launch.before),
        after_(launch.after),
        kernel_(kernel),
        guesses_(infer(kernel)),
        spool_(spool),
        folder_(folder),
        dataFolder_(std::move(dataFolder)),
        notes_(notes) {}

  void run() {
    for (std::size_t i = 0; i < kernel_.arguments.size(); ++i) hasOutput_ |= isMemory(i) && isWritten(i);
    for (std::size_t i = 0; i < kernel_.arguments.size(); ++i) {
      const Argument& argument = kernel_.arguments[i];
      const journal::Argument& passed = launch_.arguments[i];
      switch (argument.kind) {
        case ArgumentKind::Value: addValue(argument, passed.bytes); break;
        case ArgumentKind::Local:
          say(i, "count", std::to_string((passed.size + argument.element.size - 1) / argument.element.size));
          break;
        case ArgumentKind::Sampler: addSampler(i, passed.sampler); break;
        case ArgumentKind::Buffer:
        case ArgumentKind::Image: addMemory(i); break;
        case ArgumentKind::Unsupported:
          throw Error(fmt::format("Kiln cannot supply '{}', of type {}.", argument.name, argument.type));
      }
    }
  }

private:
  void say(std::size_t argument, const std::string& key, const std::string& text) {
    preset_.args[kernel_.arguments[argument].name + (key.empty() ? "" : "." + key)] = {text};
  }

  void addValue(const Argument& argument, std::string bytes) {
    const Element& element = argument.element;
    if (bytes.size() > element.size || bytes.size() + paddingAfter(element) < element.size)
      throw Error(fmt::format("Kiln reads '{}' as {} bytes, but the program passed {}.", argument.name, element.size,
                              bytes.size()));
    bytes.resize(element.size);
    if (!element.isStruct()) preset_.args[argument.name] = {lanesIn(bytes, {"", element.scalar, element.lanes})};
    for (const Field& field : element.fields)
      assign(preset_.args, argument.name + "." + field.name, {lanesIn(bytes, field)});
  }

  void addSampler(std::size_t argument, const journal::Sampler& sampler) {
    static const std::map<std::uint32_t, std::string> kAddressing{
        {CL_ADDRESS_CLAMP, "border"}, {CL_ADDRESS_REPEAT, "repeat"}, {CL_ADDRESS_MIRRORED_REPEAT, "mirror"}};
    say(argument, "address", kAddressing.contains(sampler.addressing) ? kAddressing.at(sampler.addressing) : "edge");
    say(argument, "filter", sampler.filter == CL_FILTER_LINEAR ? "linear" : "nearest");
    say(argument, "normalized", sampler.normalized ? "true" : "false");
  }

  bool isMemory(std::size_t argument) const {
    const ArgumentKind kind = kernel_.arguments[argument].kind;
    return (kind == ArgumentKind::Buffer || kind == ArgumentKind::Image) &&
           launch_.arguments[argument].passed == Passed::Memory;
  }
  std::size_t memoryOf(std::size_t argument) const { return launch_.arguments[argument].memory; }
  const Element& elementOf(std::size_t argument) const { return guesses_.arguments[argument].memory.element; }
  bool hasChanged(std::size_t memory) const { return after_ && std::ranges::count(after_->changed, memory) > 0; }

  std::vector<std::size_t> argumentsWith(std::size_t memory) const {
    std::vector<std::size_t> arguments;
    for (std::size_t i = 0; i < kernel_.arguments.size(); ++i) {
      if (isMemory(i) && memoryOf(i) == memory) arguments.push_back(i);
    }
    return arguments;
  }

  // A change that nothing else explains shows a write that reading the code did not.
  bool isWritten(std::size_t index) const {
    const Argument& argument = kernel_.arguments[index];
    if (argument.usage.written || argument.writeOnly) return true;
    const std::vector<std::size_t> sharers = argumentsWith(memoryOf(index));
    const bool anotherWrites =
        std::ranges::any_of(sharers, [&](std::size_t other) { return kernel_.arguments[other].usage.written; });
    return hasChanged(memoryOf(index)) && !anotherWrites && !launch_.memories[memoryOf(index)].overlapsAnother;
  }

  void addMemory(std::size_t index) {
    const Argument& argument = kernel_.arguments[index];
    const bool isNull = launch_.arguments[index].bytes.find_first_not_of('\0') == std::string::npos;
    if (isNull) return say(index, "null", "true");
    if (!isMemory(index))
      throw Error(fmt::format("'{}' is memory that was made by a call which Kiln does not follow.", argument.name));
    const std::vector<std::size_t> sharers = argumentsWith(memoryOf(index));
    const bool anyWrites = std::ranges::any_of(sharers, [&](std::size_t other) { return isWritten(other); });
    const bool isOneResource =
        argument.kind == ArgumentKind::Buffer && std::ranges::all_of(sharers, [&](std::size_t other) {
          return kernel_.arguments[other].kind == ArgumentKind::Buffer && areAlike(elementOf(other), elementOf(index));
        });
    // Outputs of one resource are one buffer, whereas an input beside them would get a copy.
    const bool isOutput = isOneResource ? anyWrites : isWritten(index);
    say(index, "role", isOutput ? "output" : "input");
    if (isOneResource && sharers[0] != index) return say(index, "", kernel_.arguments[sharers[0]].name);
    if (isOutput && (launch_.memories[memoryOf(index)].overlapsAnother || (!isOneResource && sharers.size() > 1)))
      notes_.push_back(
          {Severity::Note,
           {},
           fmt::format("'{}' overlaps another argument. In the preset each has memory of its own, so a kernel "
                       "that counts on the overlap gives another result.",
                       argument.name)});
    // A kernel with no output can still be held to leaving its memory alone.
    const bool isTested = after_ && (isOutput || !hasOutput_);
    if (argument.kind == ArgumentKind::Image) return addImage(index, isOutput, isTested);
    addBuffer(index, isTested);
  }

  std::string contentsOf(std::size_t argument, Moment moment) const {
    const std::size_t memory = memoryOf(argument);
    return readFile(spool_.contentsPath(launch_.id, memory, hasChanged(memory) ? moment : Moment::Before),
                    limits::kPlanBytes);
  }

  void addContents(std::size_t argument, bool isTested, const Element& element,
                   const std::function<std::string(std::string)>& convert) {
    const std::string name = dataFolder_ + "/" + names_.reserve(kernel_.arguments[argument].name + ".bin");
    const std::string before = convert(contentsOf(argument, Moment::Before));
    const std::string file = folder_.write(name, before);
    say(argument, "file", file);
    if (!isTested) return;
    if (!hasChanged(memoryOf(argument))) return say(argument, "reference", file);
    const std::string after = convert(contentsOf(argument, Moment::After));
    say(argument, "reference",
        folder_.write(dataFolder_ + "/" + names_.reserve(kernel_.arguments[argument].name + "-after.bin"), after));
    if (element.isStruct() || !isFloat(element.scalar)) return;
    if (const std::optional<double> tolerance = toleranceBesideLeftovers(before, after, element.scalar))
      say(argument, "tolerance", fmt::format("{:.2g}", *tolerance));
  }

  void addBuffer(std::size_t index, bool isTested) {
    const std::vector<std::size_t> sharers = argumentsWith(memoryOf(index));
    const Element& element = elementOf(std::ranges::max(sharers, {}, [&](std::size_t other) {
      return areAlike(elementOf(other), elementOf(index)) ? elementOf(other).size : 0;
    }));
    const bool hasOneType =
        std::ranges::all_of(sharers, [&](std::size_t other) { return elementOf(other) == element; });
    const std::size_t elements = (launch_.memories[memoryOf(index)].bytes + element.size - 1) / element.size;
    std::size_t bytes = elements * element.size;
    const std::optional<PictureInBuffer> picture =
        hasOneType ? pictureIn(index, launch_, kernel_, guesses_) : std::nullopt;
    if (picture) {
      bytes = picture->extent.count() * picture->channels * element.size;
      say(index, "size", fmt::format("{},{}", picture->extent.width, picture->extent.height));
      say(index, "transposed", "false");
      const bool isPacked = element.size == 4 && !isFloat(element.scalar) && kernel_.arguments[index].usage.packed &&
                            picture->channels == 1 && guesses_.arguments[index].memory.channels == 1;
      static const std::map<int, std::string> kLayouts{{1, "gray"}, {3, "rgb"}, {4, "rgba"}};
      if (element.lanes == 1 && !element.isStruct() && !isPacked) say(index, "layout", kLayouts.at(picture->channels));
    }
    addContents(index, isTested, element, [&](std::string contents) {
      contents.resize(bytes);
      return contents;
    });
  }

  void addImage(std::size_t index, bool isOutput, bool isTested) {
    const journal::ImageShape& shape = launch_.memories[memoryOf(index)].image;
    const bool isReadAsFloats = guesses_.arguments[index].memory.imageAccess.value_or(Scalar::Float) == Scalar::Float;
    const std::optional<CapturedImage> image = CapturedImage::of(shape, isOutput, isReadAsFloats);
    if (!image) {
      throw Error(fmt::format("Kiln has no image like '{}', with the channel order {:#x} and the type {:#x}.",
                              kernel_.arguments[index].name, shape.channelOrder, shape.channelType));
    }
    say(index, "format", nameOf(image->format()));
    say(index, "size",
        fmt::format("{},{}", shape.sides[0], shape.sides[1]) +
            (shape.sides[2] > 1 ? fmt::format(",{}", shape.sides[2]) : ""));
    addContents(index, isTested, image->format(), [&](const std::string& pixels) {
      return image->needsConverting() ? image->converted(pixels) : pixels;
    });
  }

  Preset& preset_;
  const journal::Captured& launch_;
  const std::optional<journal::Completed>& after_;
  const Kernel& kernel_;
  Guesses guesses_;
  const journal::Spool& spool_;
  CaptureFolder& folder_;
  std::string dataFolder_;
  Diagnostics& notes_;
  Folder names_;  // in the data's folder
  bool hasOutput_ = false;
};

}  // namespace

void addCapturedArguments(Preset& preset, const CapturedLaunch& launch, const Kernel& kernel, const std::string& stem,
                          const journal::Spool& spool, CaptureFolder& folder, Diagnostics& notes) {
  if (kernel.arguments.size() != launch.before.arguments.size()) {
    throw Error(fmt::format("Kiln reads {} arguments in its source, but the program passed {}.",
                            kernel.arguments.size(), launch.before.arguments.size()));
  }
  ArgumentWriter(preset, launch, kernel, spool, folder, folder.reserve(stem + "_data"), notes).run();
  for (std::size_t memory = 0; memory < launch.before.memories.size(); ++memory) {
    std::error_code ignored;
    for (const Moment moment : {Moment::Before, Moment::After})
      std::filesystem::remove(spool.contentsPath(launch.before.id, memory, moment), ignored);
  }
}

}  // namespace kiln
