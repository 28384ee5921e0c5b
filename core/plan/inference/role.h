// What an argument is for.
#pragma once

namespace kiln {

enum class Role {
  Control,
  Input,
  Output,
  Width,
  Height,
  Size,
  Count,
  Pitch,
  Channels,
  Time,
  Frame,
  Iteration,
  Mouse,
  MouseDelta,
  MouseButtons,
  Level,
  Waveform,
  Spectrum,
  Keys
};

// Kiln fills such memory before each frame.
constexpr bool isFed(Role role) { return role == Role::Waveform || role == Role::Spectrum || role == Role::Keys; }
constexpr bool isOfMemory(Role role) { return role == Role::Input || role == Role::Output || isFed(role); }

}  // namespace kiln
