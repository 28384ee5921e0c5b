#!/usr/bin/env bash
# Takes the pictures of the README and the manual, each from a fresh Kiln. Run it as ./dev screenshot, which gives it a
# display of its own.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
home=$(mktemp -d)
kiln=
trap '[ -z "$kiln" ] || kill "$kiln"; wait; rm -r "$home"' EXIT

# The window is 1366×738, at the display's top left.
grab=(ffmpeg -v error -y -f x11grab -draw_mouse 0 -video_size 1366x738)

open_preset() {
  if [ -n "$kiln" ]; then
    kill "$kiln"
    wait "$kiln" || true
  fi
  local fresh
  fresh=$(mktemp -d -p "$home")
  XDG_CONFIG_HOME=$fresh XDG_DATA_HOME=$fresh "$root/build/bin/kiln" "$root/kernels/$1.kiln" &
  kiln=$!
  sleep 10
  xdotool mousemove 300 110 click 1
}

# NAME [WIDTH:HEIGHT:X:Y]
photograph() {
  "${grab[@]}" -i "$DISPLAY" -frames:v 1 -vf "crop=${2:-iw:ih}" "$root/docs/$1.png"
}

# Finds OLD in the editor, and types NEW over it.
type_over() {
  xdotool key ctrl+f type --delay 5 "$1"
  xdotool key Escape sleep 0.7 type --delay 170 "$2"
  sleep 1.8
}

open_preset generators/ember
"${grab[@]}" -framerate 8 -i "$DISPLAY" -t 9 -c:v ffv1 "$home/film.mkv" &
camera=$!
type_over '1.27f' '1.12f'
type_over 'color, ' 'color.zyx, '
wait "$camera"
ffmpeg -v error -y -i "$home/film.mkv" \
  -vf 'scale=960:-1,split[a][b];[a]palettegen=128[p];[b][p]paletteuse=dither=bayer:diff_mode=rectangle' \
  "$root/docs/live-editing.gif"

open_preset course/01-gradient
photograph course

open_preset simulations/cloth
photograph mesh 538:470:538:64

open_preset filters/bloom
xdotool key alt+3 sleep 3
photograph graph 1076:245:0:462

open_preset course/10-coalescing
xdotool key ctrl+alt+3 sleep 10 mousemove 96 430 sleep 0.2 mousemove 97 432 sleep 2
photograph profile
