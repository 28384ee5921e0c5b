"""Renders the picture that the gallery shows for each preset: NAME.jpg beside NAME.kiln.

Run it as `python3 tools/thumbnails.py [PRESET...]` after a build. It needs NumPy and ffmpeg.
"""
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parent.parent
WIDTH, HEIGHT = 320, 180
CANVAS = (2 * HEIGHT, 2 * WIDTH)
BACKGROUND = np.array([0.03, 0.035, 0.08])
OCEAN = np.array([[5, 10, 40], [25, 70, 140], [25, 145, 160], [120, 210, 170], [240, 255, 235]]) / 255
# Presets that need a while to become themselves.
FRAMES = {"bitonic-sort": 430, "fluid": 330, "life": 120, "marbles": 300, "cloth": 200,
          "pulse": 10, "n-body": 285, "path-tracer": 200,
          "reaction-diffusion": 110, "ripples": 100, "slime": 120, "solver": 40}
TIMES = {"pulse": 8.4}
# Effects a pixel or two wide would vanish from a whole picture made small.
CLOSE_UPS = {"dither", "unsharp", "bilateral"}


def render(preset: Path, output: Path, *flags: str) -> Path:
    flags += ("--frames", str(FRAMES.get(preset.stem, 1)), "--time", str(TIMES.get(preset.stem, 0)),
              "--timeout", "300")
    subprocess.run([ROOT / "build/bin/kiln-cli", "render", preset, "-o", output, *flags], check=True)
    return output


def glow(across: np.ndarray, down: np.ndarray, colors: np.ndarray) -> np.ndarray:
    """Adds up dots of light, at places given as fractions of the picture."""
    light = np.zeros((*CANVAS, 3))
    for dy, dx in np.ndindex(2, 2):
        y, x = (down * CANVAS[0]).astype(int) + dy, (across * CANVAS[1]).astype(int) + dx
        inside = (y >= 0) & (y < CANVAS[0]) & (x >= 0) & (x < CANVAS[1])
        np.add.at(light, (y[inside], x[inside]), colors[inside])
    return BACKGROUND + 1 - np.exp(-light)


def drawn(preset: Path, view: dict, scratch: Path) -> np.ndarray:
    """A likeness of the views that only the window draws."""
    values = np.load(render(preset, scratch / "values.npy"))
    if view.get("mode") == "points":
        colors = np.load(render(preset, scratch / "colors.npy", "--show", view["colors"]))[:, :3]
        return glow(0.5 + values[:, 0] / 2.4, 0.5 - values[:, 1] / 2.4 * WIDTH / HEIGHT, 0.9 * colors)
    if view.get("mode") == "plot":
        across = np.linspace(0, 1, 60000)
        curve = np.interp(across, np.linspace(0, 1, len(values)), values) / np.abs(values).max()
        return glow(across, 0.5 - 0.4 * curve, np.tile([0.12, 0.35, 0.7], (len(across), 1)))
    levels = np.linspace(*view["range"], len(OCEAN))
    return np.stack([np.interp(values, levels, channel) for channel in OCEAN.T], axis=-1)


def make_thumbnail(preset: Path, scratch: Path) -> None:
    view = tomllib.loads(preset.read_text()).get("view", {})
    is_solid = view.get("mode") in ("mesh", "volume")
    if view and not is_solid:
        pixels = (drawn(preset, view, scratch).clip(0, 1) * 255).astype(np.uint8)
        picture = scratch / "picture.ppm"
        picture.write_bytes(b"P6 %d %d 255\n" % pixels.shape[1::-1] + pixels.tobytes())
    else:
        picture = render(preset, scratch / "picture.png")
    scale = "" if preset.stem in CLOSE_UPS else f"scale={WIDTH}:{HEIGHT}:force_original_aspect_ratio=increase,"
    if is_solid:
        scale = "crop=iw*0.8:ih*0.8," + scale
    subprocess.run(["ffmpeg", "-v", "error", "-y", "-i", picture, "-vf", f"{scale}crop={WIDTH}:{HEIGHT}",
                    "-pix_fmt", "yuvj444p", "-q:v", "4", "-bitexact", preset.with_suffix(".jpg")], check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for path in map(Path, sys.argv[1:] or sorted(ROOT.glob("kernels/*/*.kiln"))):
            make_thumbnail(path, Path(folder))
