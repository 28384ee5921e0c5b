// Code in a string with a launch of its own, planned on a real driver.
#pragma once

#include "core/run/instrument/copy.h"
#include "tests/support/engine_on.h"

namespace kiln {

// `sets` are as for --set. A name that ends in ".cu" makes it CUDA.
inline FrameSnapshot launched(Engine& engine, const std::string& code, const RangeText& global, const RangeText& local,
                              const std::map<std::string, std::string>& sets, const std::string& name = "/k.cl") {
  const Language language = name.ends_with(".cu") ? Language::Cuda : Language::OpenCL;
  Preset preset{.source = {name, code, 1, language}, .global = global, .local = local};
  for (const auto& [address, text] : sets) set(preset, address, {text});
  return {engine.plan(preset, {}, {})};
}

}  // namespace kiln
