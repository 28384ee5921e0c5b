// Images and buffers: how they are made, what they start as, and how the result is saved.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "core/base/model/text.h"
#include "core/data/layout/layout.h"
#include "core/data/media/npy.h"
#include "core/plan/binding/contents.h"
#include "core/run/session/input_stream.h"
#include "core/tools/export/draft.h"

namespace kiln::host {
namespace {

constexpr std::size_t kMostListedNumbers = 256;
constexpr std::size_t kMostVideoBytes = std::size_t{2} << 30;

// In the order of Storage: the part that describes it, and its class in C++.
constexpr std::array<std::pair<const char*, const char*>, 7> kStorages{{{"", "Buffer"},
                                                                        {"image1d", "Image1D"},
                                                                        {"image1d_buffer", "Image1DBuffer"},
                                                                        {"image1d_array", "Image1DArray"},
                                                                        {"image2d", "Image2D"},
                                                                        {"image2d_array", "Image2DArray"},
                                                                        {"image3d", "Image3D"}}};

std::string channelTypeOf(const Resource& resource) {
  const Scalar scalar = resource.stored.scalar;
  if (isFloat(scalar)) return scalar == Scalar::Half ? "HALF_FLOAT" : "FLOAT";
  const char* normalized = isUnsigned(scalar) ? "UNORM" : "SNORM";
  const char* plain = isUnsigned(scalar) ? "UNSIGNED" : "SIGNED";
  const char* kind = resource.normalized ? normalized : plain;
  return fmt::format("{}_INT{}", kind, 8 * sizeOf(scalar));
}

std::string channelOrderOf(std::size_t lanes) {
  if (lanes == 1) return "R";
  return lanes == 2 ? "RG" : "RGBA";
}

// One number of an element, or the whole of a struct.
Element unitOf(const Element& element) { return element.isStruct() ? element : Element::tight(element.scalar); }

// NumPy's name for a number, without its quotes: "<f4".
std::string plainNpyType(Scalar scalar) { return npyTypeOf(Element::tight(scalar)).substr(1, 3); }

// The device's bytes as an array, padding included, for `frames` frames.
ArrayShape deviceShapeOf(const Resource& resource, std::size_t frames) {
  ArrayShape shape = resource.shape;
  const Element& stored = resource.stored;
  const int lanes = static_cast<int>(stored.size / unitOf(stored).size);
  const bool planar = resource.layout == Layout::Planar;
  if (!stored.isStruct()) shape.element = Element::tight(stored.scalar, planar ? 1 : lanes);
  if (resource.transposed && shape.picture) std::swap(shape.extent.width, shape.extent.height);
  // Frames and planes follow each other along the outermost side.
  const std::size_t layers = frames * (planar ? lanes : 1);
  std::size_t& outermost = shape.picture ? shape.extent.depth : shape.extent.width;
  outermost *= layers;
  return shape;
}

Blob framesOf(const Resource& resource, std::size_t frames, Inputs& inputs, Diagnostics& warnings) {
  if (frames * resource.byteCount() > kMostVideoBytes) {
    throw Error(fmt::format(
        "{} frames of {} take {} once decoded, but an export holds at most {}. Export fewer frames.", frames,
        resource.contents.file, formatBytes(frames * resource.byteCount()), formatBytes(kMostVideoBytes)));
  }
  Blob bytes = Blob::zeros(frames * resource.byteCount());
  const std::shared_ptr<InputStream> stream = inputs.stream(resource.contents.file);
  for (std::size_t i = 0; i < frames; ++i) {
    Diagnostics repeated;
    const Blob frame = Inputs::fitted(resource, stream->frame(static_cast<int>(i), {}), i == 0 ? warnings : repeated);
    std::memcpy(bytes.writable() + i * resource.byteCount(), frame.data(), resource.byteCount());
  }
  return bytes;
}

std::string numberList(const Blob& bytes, Scalar scalar, HostLanguage language) {
  constexpr std::size_t kInALine = 8;
  std::string text;
  for (std::size_t i = 0; i < bytes.size() / sizeOf(scalar); ++i) {
    if (i > 0) text += i % kInALine == 0 ? "\n" : " ";
    text += literalOf(bytes.data() + i * sizeOf(scalar), scalar, language) + ",";
  }
  return text;
}

std::size_t indexOf(const Draft& draft, const Resource& resource) { return &resource - draft.plan.resources.data(); }

std::string sideCode(const Draft& draft, const Resource& resource, std::size_t axis) {
  const Extent& extent = resource.shape.extent;
  return sizeCode(draft, {Place::Kind::Side, indexOf(draft, resource), axis},
                  std::array{extent.width, extent.height, extent.depth}.at(axis));
}

// `factor` times the resource's number of elements.
std::string countCode(const Draft& draft, const Resource& resource, std::size_t factor) {
  std::vector<std::string> factors;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::string side = sideCode(draft, resource, axis);
    if (const std::optional<double> fixed = parseNumber(side)) {
      factor *= static_cast<std::size_t>(*fixed);
    } else {
      factors.push_back(side);
    }
  }
  if (factor != 1 || factors.empty()) factors.push_back(std::to_string(factor));
  return joined(factors, " * ");
}

// The number `n` of a fill, for a resource that may have another size than it has now. Empty if that cannot be written.
std::string fillCode(Draft& draft, const Resource& resource, const std::string& randomCall) {
  const Element& stored = resource.stored;
  const bool hasPlainNumbers = !stored.isStruct() && stored.scalar != Scalar::Half && !resource.normalized &&
                               resource.shape.packing == Packing::None && !stridesOf(resource);
  Constants constants = resource.contents.constants;
  NameCodes names = takeSizesFrom(constants, draft, {Place::Kind::FillConstant, indexOf(draft, resource)});
  const bool followsASize = !names.empty() || !parseNumber(countCode(draft, resource, 1));
  if (resource.contents.fill.empty() || !hasPlainNumbers || !followsASize) return "";
  const std::string over = " " + draft.part("whole_division") + " ";
  const std::string lanes = std::to_string(stored.lanes);
  const std::string element = stored.lanes == 1 ? "n" : "n" + over + lanes;
  const std::string row = element + over + sideCode(draft, resource, 0);
  const NameCodes indices{{"i", element},
                          {"c", "n % " + lanes},
                          {"x", element + " % " + sideCode(draft, resource, 0)},
                          {"y", row + " % " + sideCode(draft, resource, 1)},
                          {"z", row + over + sideCode(draft, resource, 1)}};
  for (const auto& [name, index] : indices) names[name] = draft.part("index_as_double", {{"value", index}});
  const expression::Tree tree = expression::parse(resource.contents.fill, constants);
  return convertedCode(draft, formulaCode(tree, draft.settings.language, randomCall, names), false, stored.scalar);
}

// Tells whether it could.
bool computeFill(Draft& draft, const Resource& resource, Blanks blanks) {
  const Parts& part = draft.part;
  const std::string generator = Names(draft.names).take(resource.name + "_random");
  const std::string randomCall = part("random_call", {{"name", generator}});
  blanks["number"] = fillCode(draft, resource, randomCall);
  if (blanks["number"].empty()) return false;
  if (blanks["number"].find(randomCall) != std::string::npos) {
    const Blanks state{{"name", draft.names.take(generator)}, {"seed", std::to_string(fillSeedOf(resource.name))}};
    draft.members += part("declare_random", state);
    draft.setUp += part("start_random", state);
  }
  draft.setUp += part("fill", blanks);
  return true;
}

// As NumPy has it. In C it is a format for snprintf, with its arguments.
std::string shapeCode(const Draft& draft, const Resource& resource) {
  const ArrayShape& shape = resource.shape;
  std::vector<std::string> sides;
  if (shape.picture && shape.extent.depth > 1) sides.push_back(sideCode(draft, resource, 2));
  if (shape.picture) sides.push_back(sideCode(draft, resource, 1));
  sides.push_back(sideCode(draft, resource, 0));
  if (!shape.element.isStruct() && shape.element.lanes > 1) sides.push_back(std::to_string(shape.element.lanes));
  std::string arguments;
  const bool isPython = draft.settings.language == HostLanguage::Python;
  for (std::string& side : sides) {
    if (!isPython && !parseNumber(side)) arguments += ", (size_t)" + std::exchange(side, "%zu");
  }
  const std::string tuple = "(" + joined(sides, ", ") + (sides.size() == 1 ? ",)" : ")");
  return isPython ? tuple : '"' + tuple + '"' + arguments;
}

MemoryCode declare(Draft& draft, const Resource& resource) {
  const Parts& part = draft.part;
  const bool image = resource.storage != Storage::Buffer;
  const Element& stored = resource.stored;
  const Extent& extent = resource.shape.extent;
  const std::size_t lanes = stored.size / unitOf(stored).size;
  const auto& [geometry, className] = kStorages.at(static_cast<std::size_t>(resource.storage));
  if (resource.storage == Storage::Image1dArray && extent.height > 1 && draft.settings.language == HostLanguage::Python)
    throw Error("'" + resource.name + "' is an array of 1-D images, which PyOpenCL cannot make. Export C or C++.");
  MemoryCode code{.kind = image ? "image" : "buffer"};
  code.current = draft.names.take(resource.name + "_" + code.kind);
  if (resource.doubled) code.second = draft.names.take(resource.name + "_second");
  code.blanks = {{"class", className},
                 {"bytes", countCode(draft, resource, stored.size)},
                 {"numbers", countCode(draft, resource, lanes)},
                 {"width", sideCode(draft, resource, 0)},
                 {"height", sideCode(draft, resource, 1)},
                 {"depth", sideCode(draft, resource, 2)},
                 {"type", stored.isStruct() ? part("struct_type", {{"description", npyTypeOf(stored)}})
                                            : typeOf(stored.scalar, draft.settings.language)}};
  Blanks& blanks = code.blanks;
  std::string size = resource.shape.picture ? "pixels" : "elements";
  if (parseNumber(blanks["bytes"]))
    size.insert(0, (resource.shape.picture ? describe(extent) : std::to_string(extent.count())) + " ");
  draft.setUp.gap();
  draft.setUp +=
      part("comment", {{"text", fmt::format("{}: {} of {}", literalOf(resource.name), size, nameOf(stored))}});
  if (image) {
    blanks["region"] = draft.names.take(resource.name + "_region");
    blanks["order"] = channelOrderOf(lanes);
    blanks["channel_type"] = channelTypeOf(resource);
    blanks["geometry"] = part(geometry, blanks);
    draft.members += part("declare_region", blanks);
    draft.setUp += part("start_region", blanks);
  }
  for (const std::string& name : {code.current, code.second}) {
    if (name.empty()) continue;
    blanks["memory"] = name;
    draft.members += part("declare_memory", blanks);
    draft.setUp += part("create_" + code.kind, blanks);
    draft.release += part("release_memory", blanks);
  }
  blanks["memory"] = code.current;
  return code;
}

void giveContents(Draft& draft, const Resource& resource, const MemoryCode& code, Inputs& inputs,
                  Diagnostics& warnings) {
  const Parts& part = draft.part;
  const Element& stored = resource.stored;
  const bool moving = resource.contents.moving && !resource.keep;
  const std::size_t frames = moving ? draft.settings.frames : 1;
  const Blob bytes = moving ? framesOf(resource, frames, inputs, warnings) : inputs.contents(resource, warnings);
  Blanks blanks = code.blanks;
  blanks["initial"] = draft.names.take(resource.name + "_initial");
  draft.members += part("declare_initial", blanks);
  draft.release += part("release_initial", blanks);
  const bool hasLiterals = !stored.isStruct() && stored.scalar != Scalar::Half;
  const bool shortList =
      !resource.contents.values.empty() && bytes.size() <= kMostListedNumbers * sizeOf(stored.scalar);
  if (bytes.empty()) {
    draft.setUp += part("zeros", blanks);
  } else if (shortList && hasLiterals && parseNumber(blanks["bytes"])) {
    blanks["list"] = draft.names.take(resource.name + "_values");
    blanks["values"] = numberList(bytes, stored.scalar, draft.settings.language);
    draft.setUp += part("values", blanks);
  } else if (!computeFill(draft, resource, blanks)) {
    blanks["file"] = draft.folder.reserve(resource.name + ".npy", "data/");
    blanks["file_type"] = stored.isStruct() ? "" : plainNpyType(stored.scalar);
    blanks["file_bytes"] = countCode(draft, resource, frames * stored.size);
    draft.folder.put(blanks["file"], npyBytes({deviceShapeOf(resource, frames), bytes}));
    draft.setUp += part("load", blanks);
  }
  Constants constants = resource.contents.constants;
  const bool usesASize =
      !takeSizesFrom(constants, draft, {Place::Kind::FillConstant, indexOf(draft, resource)}).empty();
  if (usesASize && (blanks.contains("file") || blanks.contains("list")))
    warnings.push_back(
        {Severity::Warning,
         {},
         "The contents of '" + resource.name +
             "' depend on a size, but the program has them as they are now. Change them with the size."});
  blanks["data"] = part("initial_data", blanks);
  blanks["frames"] = std::to_string(frames);
  if (moving) blanks["data"] = part("video_frame", blanks);
  const bool everyFrame = moving || (resource.written && !resource.keep);
  Lines& section = everyFrame ? draft.frame : draft.setUp;
  section += part("write_" + code.kind, blanks);
}

void saveResult(Draft& draft, const Resource& resource, const MemoryCode& code) {
  const Parts& part = draft.part;
  const ArrayShape& shape = resource.shape;
  Blanks blanks = code.blanks;
  Lines steps{part("read_" + code.kind, blanks)};
  if (const std::optional<Strides> strides = stridesOf(resource)) {
    const auto stepCode = [&](std::size_t index, std::size_t step) {
      return sizeCode(draft, {Place::Kind::Stride, indexOf(draft, resource), index}, step);
    };
    std::vector<std::string> offsets(shape.element.lanes);
    for (std::size_t lane = 0; lane < offsets.size(); ++lane)
      offsets[lane] = stepCode(3 + lane, strides->lanes.at(lane));
    blanks["steps"] =
        fmt::format("{}, {}, {}", stepCode(0, strides->x), stepCode(1, strides->y), stepCode(2, strides->z));
    blanks["offsets"] = joined(offsets, ", ");
    blanks["channels"] = std::to_string(offsets.size());
    steps += part("rearrange", blanks);
  }
  blanks["npy_type"] = literalOf(npyTypeOf(shape.element));
  blanks["shape"] = shapeCode(draft, resource);
  blanks["tight_bytes"] = countCode(draft, resource, shape.element.size);
  steps += part("save_npy", blanks);
  if (shape.picture && !shape.element.isStruct()) {
    const bool packed = shape.packing != Packing::None;
    blanks["pixel_type"] = plainNpyType(packed ? Scalar::UChar : shape.element.scalar);
    blanks["pixel_channels"] = std::to_string(packed ? 4 : shape.element.lanes);
    blanks["blue_first"] = part(shape.packing == Packing::Bgra ? "yes" : "no");
    steps += part("save_png", blanks);
  }
  blanks["steps"] = steps.text;
  draft.result += part("result", blanks);
}

}  // namespace

Diagnostics writeMemories(Draft& draft, Inputs& inputs) {
  const std::vector<Resource>& resources = draft.plan.resources;
  if (std::ranges::any_of(resources, [](const Resource& resource) { return resource.storage != Storage::Buffer; }))
    draft.members += draft.part("declare_origin");
  Diagnostics warnings;
  for (const Resource& resource : resources) {
    const MemoryCode& code = draft.memories.emplace_back(declare(draft, resource));
    giveContents(draft, resource, code, inputs, warnings);
    if (resource.name == draft.plan.show) saveResult(draft, resource, code);
  }
  if (!draft.frame.text.empty()) {
    draft.frame = {draft.part("comment", {{"text", "These start afresh in every frame."}}) + "\n" + draft.frame.text};
    draft.frame.gap();
  }
  return warnings;
}

std::string copyCode(const Draft& draft, int resource, const std::string& to) {
  const MemoryCode& code = draft.memories.at(resource);
  Blanks blanks = code.blanks;
  blanks["to"] = to;
  return draft.part("copy_" + code.kind, blanks);
}

}  // namespace kiln::host
