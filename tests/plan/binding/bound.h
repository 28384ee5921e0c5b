// Binds a kernel that the real analyzer has read, for a device and files that exist only as descriptions.
#pragma once

#include <gmock/gmock.h>

#include <sstream>

#include "core/code/preset/preset_file.h"
#include "core/run/session/code.h"

namespace kiln {

using Sets = std::vector<std::string>;  // each as after --set

inline void setAll(Preset& preset, const Sets& sets) {
  for (const std::string& text : sets) set(preset, text.substr(0, text.find('=')), {text.substr(text.find('=') + 1)});
}

inline DeviceInfo describedDevice() {
  return {.name = "the device",
          .extensions = {"cl_khr_fp64", "cl_khr_global_int32_base_atomics"},
          .memoryBytes = std::size_t{4} << 30,
          .maxAllocationBytes = std::size_t{1} << 30,
          .localMemoryBytes = 32 << 10,
          .constantBytes = 64 << 10,
          .maxWorkGroup = 256,
          .maxWorkItems = {256, 256, 64},
          .images = true,
          .maxImage2d = {8192, 8192},
          .maxImage3d = {2048, 2048, 2048}};
}

// "4x20x28.npy" holds floats along those axes.
inline InputInfo arrayNamedByItsAxes(const std::string& path) {
  std::vector<std::size_t> axes;
  std::istringstream name(path);
  for (std::size_t axis = 0; name >> axis; name.ignore()) axes.push_back(axis);
  Extent extent{axes.back(), axes.size() > 1 ? axes.end()[-2] : 1};
  for (std::size_t i = 0; i + 2 < axes.size(); ++i) extent.depth *= axes[i];
  return {.shape = {Element::tight(Scalar::Float), extent, axes.size() > 1}, .axes = axes};
}

inline InputInfo describedInput(const std::string& path) {
  if (std::isdigit(path.at(0)) != 0) return arrayNamedByItsAxes(path);
  if (path == kSamplePhotograph) return {{Element::tight(Scalar::UChar, 3), {600, 400}}};
  if (path == "rgb.png") return {{Element::tight(Scalar::UChar, 3), {12, 8}}};
  if (path == "gray.png") return {{Element::tight(Scalar::UChar), {5, 3}}};
  if (path == "list.npy") return {{Element::tight(Scalar::Float), {7}, false}};
  if (path == "volume.npy") return {.shape = {Element::tight(Scalar::Float), {7, 6, 10}}, .axes = {2, 5, 6, 7}};
  if (path == "grid.npy") return {.shape = {Element::tight(Scalar::Float), {12, 9}}, .axes = {9, 12}};
  if (path == "square.npy") return {.shape = {Element::tight(Scalar::Float), {8, 8}}, .axes = {8, 8}};
  if (path == "wide.npy") return {.shape = {Element::tight(Scalar::Float), {70, 40}}, .axes = {40, 70}};
  if (path == "tall.npy") return {.shape = {Element::tight(Scalar::Float), {50, 70}}, .axes = {70, 50}};
  if (path == "weights.npy") return {.shape = {Element::tight(Scalar::Float), {3, 3, 20}}, .axes = {4, 5, 3, 3}};
  if (path == "stereo.npy") return {.shape = {Element::tight(Scalar::Float), {2, 100}}, .axes = {100, 2}};
  if (path == "narrow.npy") return {.shape = {Element::tight(Scalar::Float), {5, 12}}, .axes = {12, 5}};
  if (path == "labels.npy") return {.shape = {Element::tight(Scalar::UInt), {12, 9}}, .axes = {9, 12}};
  if (path == "colours.npy") return {.shape = {Element::tight(Scalar::UChar, 3), {12, 9}}, .axes = {9, 12, 3}};
  if (path == "dims.npy") return {.shape = {Element::tight(Scalar::UInt), {3}, false}, .firstNumbers = {20, 10, 99}};
  throw Error("Cannot read " + path + ".");
}

struct Bound : Binding {
  const ArgumentBinding& operator[](const std::string& name) const {
    for (const PassBinding& pass : passes) {
      const auto found = std::ranges::find(pass.arguments, name, &ArgumentBinding::name);
      if (found != pass.arguments.end()) return *found;
    }
    throw std::out_of_range("No argument " + name + ". " + messages());
  }
  double value(const std::string& name) const { return (*this)[name].values.at(0); }
  const Resource& resource(const std::string& name) const {
    if (!plan || plan->find(name) == nullptr) throw std::out_of_range("No resource " + name + ". " + messages());
    return *plan->find(name);
  }
  int channels(const std::string& name) const { return resource(name).shape.element.lanes; }
  const Range& global() const { return passes.at(0).global; }
  std::string messages() const {
    std::string text;
    for (const Diagnostic& diagnostic : diagnostics) text += describe(diagnostic) + "\n";
    for (const Stray& stray : strays) text += describe(stray.diagnostic) + "\n";
    return text;
  }
};

inline Bound boundPreset(Preset preset, const Sets& sets = {}) {
  static Analyzer analyzer;
  setAll(preset, sets);
  const Code code = readCode(preset, {}, describedDevice(), analyzer, {});
  EXPECT_FALSE(hasErrors(code.diagnostics)) << describe(code.diagnostics.at(0));
  return {kiln::bind(preset, code.units, describedInput, describedDevice())};
}

// A kernel with these arguments, whose body may use X and Y for ids 0 and 1. `before` stands above it.
inline Preset kernelOf(const std::string& arguments, const std::string& body, const std::string& before = "") {
  const std::string ids = "#define X get_global_id(0)\n#define Y get_global_id(1)\n";
  return {.source = {"k.cl", before + "kernel void k(" + arguments + ") {\n" + ids + body + "\n}\n"}};
}

inline Bound bound(const std::string& arguments, const std::string& body, const Sets& sets = {},
                   std::optional<Extent> size = Extent{12, 8}) {
  Preset preset = kernelOf(arguments, body);
  preset.size = size;
  return boundPreset(preset, sets);
}

// With no size said, so that only the inputs can tell it.
inline Bound fitted(const std::string& arguments, const std::string& body, const Sets& sets = {}) {
  return bound(arguments, body, sets, {});
}

}  // namespace kiln
