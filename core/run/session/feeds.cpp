#include "core/run/session/feeds.h"

#include "core/data/media/spectrum.h"

namespace kiln {

Feeds::Feeds(const Plan& plan, Inputs& inputs, const Deadline& deadline) : loop_(plan.loop) {
  if (!plan.sound.empty()) sound_ = inputs.sound(plan.sound, deadline);
  // The microphone stays shut for a plan that would not hear it.
  if (plan.sound == kMicrophone && !plan.usesSound) sound_.reset();
  for (const Resource& resource : plan.resources) {
    if (resource.contents.feed != Feed::None) fed_.push_back(resource);
  }
}

FrameInputs Feeds::completed(FrameInputs inputs, const Deadline& deadline) const {
  if (loop_) inputs.time = loop_->timeAt(inputs.time);
  if (sound_) inputs.loudness = loudnessOf(sound_->endingAt(inputs.time, kSamplesOfALevel, deadline));
  return inputs;
}

std::vector<float> Feeds::numbersFor(Feed feed, std::size_t count, const FrameInputs& inputs,
                                     const Deadline& deadline) const {
  if (sound_ && feed == Feed::Waveform) return sound_->endingAt(inputs.time, count, deadline).values;
  if (sound_ && feed == Feed::Spectrum) return spectrumOf(sound_->endingAt(inputs.time, 2 * count, deadline).values);
  std::vector<float> numbers(count);
  for (const int key : inputs.keys) {
    if (feed == Feed::Keys && static_cast<std::size_t>(key) < count) numbers[key] = 1;
  }
  return numbers;
}

std::map<std::string, Blob> Feeds::contentsFor(const FrameInputs& inputs, const Deadline& deadline) const {
  std::map<std::string, Blob> contents;
  for (const Resource& resource : fed_) {
    // A picture takes a gray for each pixel, and a list a number for each of its own.
    ArrayShape shape{Element::tight(Scalar::Float), resource.shape.extent, resource.shape.picture};
    if (!shape.picture) shape.extent.width *= componentsOf(resource.shape.element).size();
    const std::vector<float> numbers = numbersFor(resource.contents.feed, shape.extent.count(), inputs, deadline);
    const Array array{shape, Blob::copyOf(reinterpret_cast<const std::byte*>(numbers.data()), shape.byteCount())};
    Diagnostics ofRounding;
    contents[resource.name] = Inputs::fitted(resource, array, ofRounding, deadline);
  }
  return contents;
}

}  // namespace kiln
