// What reaches a kernel from outside as it runs: sound, the camera and the keyboard.
#pragma once

#include <cmath>
#include <string_view>

namespace kiln {

constexpr std::string_view kMicrophone = "kiln:microphone";
constexpr std::string_view kCamera = "kiln:camera";
constexpr std::string_view kSampleSound = "kiln:beat";

// What a buffer is filled with before each frame.
enum class Feed { None, Waveform, Spectrum, Keys };

// Root mean squares of the latest sound: of all of it, and of three bands.
struct Loudness {
  double level = 0;
  double bass = 0;
  double mid = 0;
  double treble = 0;
};

// The names by which expressions know those.
constexpr std::string_view kSoundNames[] = {"sound.level", "sound.bass", "sound.mid", "sound.treble"};

// When the clock reaches `end`, it goes on from `begin`. Both are in seconds.
struct Loop {
  double begin = 0;
  double end = 1;
  bool operator==(const Loop&) const = default;

  double timeAt(double clock) const { return clock < end ? clock : begin + std::fmod(clock - begin, end - begin); }
};

}  // namespace kiln
