// What a stretch of sound is made of.
#pragma once

#include "core/data/media/sound.h"

namespace kiln {

// Half as many bins as there are samples, spread evenly from 0 to half the rate. A full-scale sine peaks near 1.
std::vector<float> spectrumOf(const std::vector<float>& samples);

constexpr std::size_t kSamplesOfALevel = 1024;
Loudness loudnessOf(const SoundSamples& samples);

}  // namespace kiln
