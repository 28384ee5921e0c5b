// How much Kiln accepts. Each figure is far above real use, and past one the refusal is immediate.
#pragma once

#include <cstddef>

namespace kiln::limits {

constexpr std::size_t kSourceBytes = std::size_t{16} << 20;  // a source with its includes, or a preset
constexpr int kIncludeDepth = 64;
constexpr int kIncludes = 10000;  // each time that a header is written out counts
constexpr std::size_t kPictureSide = 65536;
constexpr std::size_t kPicturePixels = std::size_t{1} << 28;
constexpr std::size_t kPlanBytes = std::size_t{16} << 30;  // all resources together; the device may allow less
constexpr std::size_t kPasses = 256;
constexpr std::size_t kLaunchesPerFrame = 100000;  // passes times their repeats
constexpr std::size_t kWorkItems = std::size_t{1} << 36;
constexpr std::size_t kPrintedBytes = std::size_t{64} << 20;  // of printf, in one command

constexpr std::size_t kScriptBytes = std::size_t{1} << 30;  // the memory of a host script

// By how much a helper process may grow over one job. These are noticed only as they are passed.
constexpr std::size_t kAnalyzerBytes = std::size_t{1} << 30;
constexpr std::size_t kCompilerBytes = std::size_t{3} << 29;  // a driver's
constexpr std::size_t kDecoderBytes = std::size_t{8} << 30;   // beyond twice the size of the file

}  // namespace kiln::limits
