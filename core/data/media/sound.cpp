#include "core/data/media/sound.h"

#include <QtEndian>
#include <algorithm>
#include <cstring>
#include <span>

#include "core/data/media/consent.h"
#include "core/data/media/live_device.h"
#include "core/data/media/sound_arguments.h"

namespace kiln {
namespace {

// Sun's format has a fixed header that tells the rate and the channels, and needs no length.
std::vector<std::string> withSunOutput(std::vector<std::string> input) {
  input.insert(input.end(), {"-map", "0:a:0", "-c:a", "pcm_f32be", "-flush_packets", "1", "-f", "au", "pipe:1"});
  return input;
}

// Gives `use` the rate and each run of mono samples, until the output ends or `use` returns false.
void readSunSound(Ffmpeg& ffmpeg, const Deadline& deadline,
                  const std::function<bool(int rate, std::span<const float> samples)>& use) {
  constexpr std::size_t kWord = 4;
  constexpr std::size_t kHeaderBytes = 6 * kWord;
  std::vector<char> bytes(kHeaderBytes);
  if (!ffmpeg.read(bytes.data(), bytes.size(), deadline)) return;
  const auto word = [&](std::size_t place) { return qFromBigEndian<quint32>(&bytes[place * kWord]); };
  const auto rate = static_cast<int>(word(4));
  const std::size_t channels = word(5);
  bytes.resize(word(1) - kHeaderBytes);
  if (!ffmpeg.read(bytes.data(), bytes.size(), deadline)) return;

  constexpr std::size_t kMostAtOnce = 1 << 14;
  const std::size_t sampleBytes = channels * kWord;
  bytes.resize(kMostAtOnce * sampleBytes);
  std::size_t held = 0;
  while (const std::size_t received = ffmpeg.readSome(&bytes[held], bytes.size() - held, deadline)) {
    held += received;
    std::vector<float> mono(held / sampleBytes);
    for (std::size_t i = 0; i < mono.size() * channels; ++i)
      mono[i / channels] += qFromBigEndian<float>(&bytes[i * kWord]) / static_cast<float>(channels);
    const std::size_t used = mono.size() * sampleBytes;
    held -= used;
    std::memmove(bytes.data(), bytes.data() + used, held);
    if (!use(rate, mono)) return;
  }
}

// `end` may lie outside the samples.
SoundSamples stretchOf(const SoundSamples& all, std::int64_t end, std::size_t count) {
  SoundSamples stretch{all.rate, std::vector<float>(count)};
  const std::int64_t first = end - static_cast<std::int64_t>(count);
  for (std::int64_t i = std::max<std::int64_t>(first, 0); i < std::min<std::int64_t>(end, std::ssize(all.values)); ++i)
    stretch.values[i - first] = all.values[i];
  return stretch;
}

class SoundFile : public Sound {
public:
  SoundFile(const std::string& path, const Deadline& deadline) {
    constexpr std::size_t kMostSamples = std::size_t{1} << 27;
    Ffmpeg ffmpeg("ffmpeg", withSunOutput(soundInputArguments(path)), "Reading " + path);
    readSunSound(ffmpeg, deadline, [&](int rate, std::span<const float> samples) {
      all_.rate = rate;
      all_.values.insert(all_.values.end(), samples.begin(), samples.end());
      if (all_.values.size() > kMostSamples)
        throw Error("it is past the limit of " + std::to_string(kMostSamples / rate / 60) + " minutes at its rate");
      return true;
    });
    ffmpeg.finish(deadline);
    if (all_.values.empty()) throw Error("it holds no sound");
  }

  SoundSamples endingAt(double seconds, std::size_t count, const Deadline& /*deadline*/) const override {
    constexpr double kFarOutside = 1e15;
    return stretchOf(all_, std::llround(std::clamp(seconds * all_.rate, -kFarOutside, kFarOutside)), count);
  }

private:
  SoundSamples all_;
};

class Microphone : public Sound {
public:
  SoundSamples endingAt(double /*seconds*/, std::size_t count, const Deadline& deadline) const override {
    device_.demand(deadline);
    const std::lock_guard lock(mutex_);
    return stretchOf(recent_, std::ssize(recent_.values), count);
  }

private:
  void listen(Ffmpeg& ffmpeg, const Deadline& deadline, const std::function<bool()>& arrived) {
    readSunSound(ffmpeg, deadline, [&](int rate, std::span<const float> samples) {
      // The first answer waits for enough to take a level and a spectrum from.
      constexpr std::size_t kFewest = 2048;
      return keep(rate, samples) < kFewest || arrived();
    });
    const std::lock_guard lock(mutex_);
    recent_.values.clear();
  }

  // Returns how many are kept.
  std::size_t keep(int rate, std::span<const float> samples) {
    constexpr std::ptrdiff_t kKept = 1 << 17;
    const std::lock_guard lock(mutex_);
    std::vector<float>& values = recent_.values;
    recent_.rate = rate;
    values.insert(values.end(), samples.begin(), samples.end());
    if (std::ssize(values) > 2 * kKept) values.erase(values.begin(), values.end() - kKept);
    return values.size();
  }

  mutable std::mutex mutex_;
  SoundSamples recent_;
  mutable LiveDevice device_{"the microphone",
                             withSunOutput({"-fflags", "nobuffer", "-probesize", "32", "-f", "alsa", "-i", "default"}),
                             std::bind_front(&Microphone::listen, this)};
};

}  // namespace

std::shared_ptr<const Sound> Sound::open(const std::string& path, const Deadline& deadline) {
  if (path != kMicrophone)
    return asTask("Cannot read " + path, [&] { return std::make_shared<SoundFile>(path, deadline); });
  checkConsent(path);
  static const auto kShared = std::make_shared<Microphone>();
  return kShared;
}

void playSound(const SoundTrack& track, const Deadline& deadline) {
  asTask("Cannot play " + track.path, [&] {
    std::vector<std::string> arguments = soundInputArguments(track.path);
    std::ranges::copy(soundTrackArguments(track, 0), std::back_inserter(arguments));
    arguments.insert(arguments.end(), {"-f", "alsa", "default"});
    Ffmpeg("ffmpeg", arguments, "Playing " + track.path).finish(deadline);
  });
}

}  // namespace kiln
