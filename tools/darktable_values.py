"""Compares ten of darktable 4.2's kernels, run by kiln-cli, with NumPy on the same random picture."""
import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy
from numpy.lib.stride_tricks import sliding_window_view

ROOT = Path(__file__).resolve().parent.parent
TOLERANCE = 1e-5


def windows(picture: numpy.ndarray, rows: int, columns: int) -> numpy.ndarray:
    """Each pixel's neighbourhood, as two more axes, with the edges repeated."""
    padded = numpy.pad(picture, ((rows // 2,) * 2, (columns // 2,) * 2, (0, 0)), mode="edge")
    return sliding_window_view(padded, (rows, columns), axis=(0, 1))


def with_alpha_of(picture: numpy.ndarray, colors: numpy.ndarray) -> numpy.ndarray:
    return numpy.dstack([colors[..., :3], picture[..., 3]])


def expectations(a: numpy.ndarray, b: numpy.ndarray) -> list[tuple[str, str, numpy.ndarray]]:
    """The file, the flags after -i a.ppm, and the picture that should come of it."""
    mixing = numpy.array([[0, 1, 0], [0.5, 0.25, 0.25], [1, 0, -1]])
    return [
        ("basic.cl", "-k exposure --set black=0.1 --set scale=2", with_alpha_of(a, (a - 0.1) * 2)),
        ("basic.cl", "-k flip --set orientation=3", a[::-1, ::-1]),
        ("basic.cl", "-k box_blur_5x5", windows(a, 5, 5).mean(axis=(3, 4))),
        ("bspline.cl", "-k blur_2D_Bspline_horizontal", windows(a, 1, 5)[..., 0, :] @ [1, 4, 6, 4, 1] / 16),
        ("extended.cl", "-k colorcontrast --set scale=1,2,3,0 --set offset=0,-1,0.5,0",
         with_alpha_of(a, a[..., :3] * [1, 2, 3] + [0, -1, 0.5])),
        ("extended.cl", "-k channelmixer --set operation_mode=0 --set hsl_matrix.values=0,0,0,0,0,0,0,0,0 "
         "--set rgb_matrix.values=" + ",".join(map(str, mixing.flat)),
         with_alpha_of(a, numpy.maximum(a[..., :3] @ mixing.T, 0))),
        ("hazeremoval.cl", "-k hazeremoval_box_min_x --set w=2", windows(a, 1, 5).min(axis=(3, 4)) * [1, 0, 0, 0]),
        ("soften.cl", "-k soften_mix -i b.ppm --set amount=0.25", with_alpha_of(a, 0.75 * a + 0.25 * b)),
        ("dwt.cl", "-k dwt_subtract_layer -i b.ppm", b - a),
        ("demosaic_rcd.cl", "-k calc_Y0_mask --set red=1 --set green=2 --set blue=4",
         numpy.sqrt((a[..., :3] / [1, 2, 4]).mean(axis=2))),
    ]


def random_picture(path: Path, seed: int) -> numpy.ndarray:
    levels = numpy.random.default_rng(seed).integers(0, 256, (23, 37, 3), dtype=numpy.uint8)
    path.write_bytes(b"P6 37 23 255\n" + levels.tobytes())
    return numpy.dstack([levels / 255, numpy.ones((23, 37))])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="usr/share/darktable/kernels")
    parser.add_argument("--device", default="pocl")
    parser.add_argument("--cli", type=Path, default=ROOT / "build/bin/kiln-cli")
    options = parser.parse_args()
    errors = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for file, flags, expected in expectations(random_picture(folder / "a.ppm", 1), random_picture(folder / "b.ppm", 2)):
            subprocess.run([options.cli.resolve(), "render", options.folder.resolve() / file, "-i", "a.ppm", *flags.split(),
                            "--device", options.device, "-o", "out.npy"], cwd=folder, check=True)
            errors.append(numpy.abs(numpy.load(folder / "out.npy") - expected).max())
            print(f"{flags.split()[1]:<32} largest error {errors[-1]:.1e}", flush=True)
    return int(not all(error <= TOLERANCE for error in errors))


if __name__ == "__main__":
    sys.exit(main())
