#include "core/data/media/spectrum.h"

#include <kiss_fftr.h>

#include <cstdlib>
#include <numbers>

namespace kiln {

std::vector<float> spectrumOf(const std::vector<float>& samples) {
  const std::size_t count = samples.size();
  const auto length = static_cast<double>(count);
  // Hann's window, so that a tone between two bins does not smear over all the others.
  std::vector<float> faded(count);
  for (std::size_t i = 0; i < count; ++i)
    faded[i] =
        samples[i] * static_cast<float>(0.5 - 0.5 * std::cos(2 * std::numbers::pi * static_cast<double>(i) / length));

  const std::unique_ptr<kiss_fftr_state, decltype(&std::free)> transform(
      kiss_fftr_alloc(static_cast<int>(count), 0, nullptr, nullptr), &std::free);
  std::vector<kiss_fft_cpx> bins(count / 2 + 1);
  kiss_fftr(transform.get(), faded.data(), bins.data());

  // A sine's amplitude is shared with its mirror image, and the window halves it again.
  const auto scale = static_cast<float>(4 / length);
  std::vector<float> amplitudes(count / 2);
  for (std::size_t i = 0; i < amplitudes.size(); ++i) amplitudes[i] = scale * std::hypot(bins[i].r, bins[i].i);
  return amplitudes;
}

Loudness loudnessOf(const SoundSamples& samples) {
  constexpr double kTopOfBass = 250;
  constexpr double kTopOfMid = 2000;
  // A sine's mean square is half its amplitude's, and the window spreads it over a bin and a half.
  constexpr double kSquaresPerPower = 2 * 1.5;
  const auto count = static_cast<double>(samples.values.size());
  Loudness power;
  for (const double sample : samples.values) power.level += sample * sample / count;
  const std::vector<float> bins = spectrumOf(samples.values);
  for (std::size_t i = 1; i < bins.size(); ++i) {
    const double hertz = static_cast<double>(i) * samples.rate / count;
    double& higher = hertz < kTopOfMid ? power.mid : power.treble;
    (hertz < kTopOfBass ? power.bass : higher) += bins[i] * bins[i] / kSquaresPerPower;
  }
  return {std::sqrt(power.level), std::sqrt(power.bass), std::sqrt(power.mid), std::sqrt(power.treble)};
}

}  // namespace kiln
