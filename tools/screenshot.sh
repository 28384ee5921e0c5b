#!/usr/bin/env bash
# Takes the README's picture of a fresh Kiln. Run it as ./dev screenshot, which gives it a display of its own.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
home=$(mktemp -d)
XDG_CONFIG_HOME=$home XDG_DATA_HOME=$home "$root/build/bin/kiln" &
trap 'kill $!; wait; rm -r "$home"' EXIT
sleep 20
ffmpeg -v error -y -f x11grab -draw_mouse 0 -video_size 1500x900 -i "$DISPLAY" -frames:v 1 "$root/docs/screenshot.png"
