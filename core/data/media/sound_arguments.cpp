#include "core/data/media/sound_arguments.h"

#include <algorithm>
#include <filesystem>

#include "core/base/model/preset.h"
#include "core/data/media/ffmpeg.h"

namespace kiln {
namespace {

// Sixteen seconds at 120 beats a minute. Variable 0 is the pitch of the bar's chord, and 1 that of the melody's note.
constexpr const char* kBeat =
    "st(0,55*pow(2,(mod(floor(t/2),4)*5-12*gte(mod(t,8),4))/12));"
    "st(1,ld(0)*8*pow(2,(3.5*mod(floor(t*8),3)-0.5*eq(mod(floor(t*8),3),1)+12*eq(mod(floor(t*8),8),7))/12));"
    "0.5*sin(2*PI*(45*mod(t,0.5)+4*(1-exp(-30*mod(t,0.5)))))*exp(-9*mod(t,0.5))"                 // a drum on each beat
    "+0.16*sin(2*PI*2*ld(0)*t)*(1-exp(-60*mod(t,0.25)))*(1-4*mod(t,0.25))"                       // the bass
    "+0.13*sin(2*PI*ld(1)*t+2*sin(2*PI*ld(1)*t))*(1-exp(-400*mod(t,0.125)))*(1-8*mod(t,0.125))"  // the melody
    "+(random(2)-0.5)*(0.2*exp(-60*mod(t+0.25,0.5))+0.4*exp(-16*mod(t+0.5,1)))";                 // a cymbal and a snare

std::string microsecondsText(double seconds) { return std::to_string(std::llround(seconds * 1e6)) + "us"; }

}  // namespace

std::vector<std::string> soundInputArguments(const std::string& path) {
  if (path == kSampleSound) return {"-f", "lavfi", "-i", std::string("aevalsrc='") + kBeat + "':s=16000:d=16"};
  if (path.starts_with(kBuiltInPrefix))
    throw Error("Kiln's own sounds are " + std::string(kSampleSound) + " and " + std::string(kMicrophone));
  std::error_code missing;
  if (!std::filesystem::is_regular_file(path, missing)) throw Error("there is no such file");
  return Ffmpeg::inputArguments(path, "wav,w64,aiff,au,caf,flac,ogg,mp3,aac,mov,matroska,avi");
}

std::vector<std::string> soundTrackArguments(const SoundTrack& track, int input) {
  const std::string renumber = "asetpts=N/SR/TB";
  std::string graph = "[" + std::to_string(input) + ":a:0]" + renumber;
  if (track.loop || track.seconds > 0) graph += ",apad";
  if (track.loop) {
    graph += ",atrim=end=" + microsecondsText(track.loop->end) + ",asplit[once][again];";
    graph += "[again]atrim=start=" + microsecondsText(track.loop->begin) + "," + renumber;
    graph += ",aloop=loop=-1:size=2000000000[repeated];[once][repeated]concat=v=0:a=1," + renumber;
  }
  const double start = track.loop ? track.loop->timeAt(track.start) : track.start;
  if (start < 0) graph += ",adelay=all=1:delays=" + std::to_string(std::llround(-start * 1000));
  graph += ",atrim=start=" + microsecondsText(std::max(start, 0.0));
  if (track.seconds > 0) graph += ":duration=" + microsecondsText(track.seconds);
  return {"-filter_complex", graph + "," + renumber + "[sound]", "-map", "[sound]"};
}

}  // namespace kiln
