// What a frame gets from outside its plan: its place in the loop, the sound and the keys.
#pragma once

#include "core/run/session/inputs.h"

namespace kiln {

class Feeds {
public:
  Feeds() = default;
  // Throws if the plan's sound cannot be read.
  Feeds(const Plan& plan, Inputs& inputs, const Deadline& deadline);

  // `inputs` as kernels see them.
  FrameInputs completed(FrameInputs inputs, const Deadline& deadline) const;
  // Device bytes for each resource that has a feed, by its name. `inputs` are completed.
  std::map<std::string, Blob> contentsFor(const FrameInputs& inputs, const Deadline& deadline) const;

private:
  std::vector<float> numbersFor(Feed feed, std::size_t count, const FrameInputs& inputs,
                                const Deadline& deadline) const;

  std::optional<Loop> loop_;
  std::shared_ptr<const Sound> sound_;  // null for silence
  std::vector<Resource> fed_;
};

}  // namespace kiln
