#!/usr/bin/env bash
# Makes the .deb and the relocatable archive of a finished build, in its packages folder. Run it as ./dev package.
set -euo pipefail
build=$1
umask 022
rm -rf "$build/packages"
cpack --config "$build/CPackConfig.cmake"

deb=$(echo "$build"/packages/kiln_*.deb)
name=kiln-$(dpkg-deb -f "$deb" Version)-linux-$(uname -m)
cmake --install "$build" --strip --prefix "$build/packages/$name" >/dev/null
"$(dirname "$0")/bundle.sh" "$build/packages/$name" platforms/libq{xcb,offscreen}.so \
  platforminputcontexts/lib{compose,ibus}platforminputcontextplugin.so \
  imageformats/libq{gif,jpeg,svg,tiff,webp}.so iconengines/libqsvgicon.so
XZ_OPT=${XZ_OPT:--T0} tar -cJf "$build/packages/$name.tar.xz" -C "$build/packages" --owner=0 --group=0 "$name"
rm -r "$build/packages/${name:?}" "$build/packages/_CPack_Packages"
du -h "$build"/packages/*
