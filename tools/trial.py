"""Runs every kernel in a folder of .cl files with nothing but -k and -i, and counts what comes of it."""
import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy

ROOT = Path(__file__).resolve().parent.parent
RENDERED = ("varied", "constant", "NaN")
OUTCOMES = (*RENDERED, "asks", "fault", "no build", "broke Kiln")
COPY = """kernel void copy(read_only image2d_t src, write_only image2d_t dst) {
  int2 p = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(dst, p, read_imagef(src, p));
}"""


def kiln(options: argparse.Namespace, *words: object) -> subprocess.CompletedProcess:
    return subprocess.run([options.cli, *map(str, words), "--device", options.device, "--timeout", options.timeout],
                          capture_output=True, text=True, errors="replace")


def small_photograph(options: argparse.Namespace, folder: Path) -> Path:
    (folder / "copy.cl").write_text(COPY)
    kiln(options, "render", folder / "copy.cl", "--size", "96x64", "-o", folder / "in.png").check_returncode()
    return folder / "in.png"


def kind_of(values: numpy.ndarray) -> str:
    """A picture is constant if every pixel has the same colour. One value that is not finite makes it NaN."""
    if values.dtype.kind == "f" and not numpy.isfinite(values).all():
        return "NaN"
    pixels = values.reshape(-1, values.shape[-1])[:, :3] if values.ndim > 2 else values.reshape(-1, 1)
    return "constant" if (pixels == pixels[0]).all() else "varied"


def first_error(done: subprocess.CompletedProcess) -> str:
    return next((line.split("error: ", 1)[1] for line in done.stderr.splitlines() if "error: " in line), "")


def attempt(options: argparse.Namespace, file: Path, kernel: str, picture: Path, output: Path) -> tuple[str, str]:
    done = kiln(options, "render", file, "-k", kernel, "-i", picture, "-o", output)
    if done.returncode == 0:
        return kind_of(numpy.load(output)), ""
    return {1: "no build", 2: "asks", 3: "fault"}.get(done.returncode, "broke Kiln"), first_error(done)


def takes_only_images_and_numbers(kernel: dict) -> bool:
    return not any("*" in argument["type"] for argument in kernel["args"])


def kernels_of(options: argparse.Namespace, file: Path) -> list[tuple[Path, dict]]:
    checked = kiln(options, "check", file, "--json")
    kernels = json.loads(checked.stdout)["kernels"]
    if not kernels:
        print(f"{file.name}: not counted. {first_error(checked)}", flush=True)
    return [(file, kernel) for kernel in kernels if takes_only_images_and_numbers(kernel) or not options.no_buffers]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="*", default=[], metavar="FILE:KERNEL")
    parser.add_argument("--no-buffers", action="store_true", help="only kernels that take images and numbers")
    parser.add_argument("--input", type=Path, help="by default the sample photograph at 96x64")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the input and each output")
    parser.add_argument("--device", default="pocl")
    parser.add_argument("--timeout", default="30", help="seconds for each kernel")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--cli", default=ROOT / "build/bin/kiln-cli")
    options = parser.parse_args()
    everything, simple = Counter(), Counter()
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        picture = options.input or small_photograph(options, folder)
        files = sorted({options.folder / name.split(":")[0] for name in options.only} or options.folder.glob("*.cl"))
        chosen = {f"{file.name}:{kernel['name']}": (file, kernel)
                  for found in pool.map(lambda file: kernels_of(options, file), files) for file, kernel in found}
        names = options.only or list(chosen)

        def run(name: str) -> tuple[str, str]:
            file, kernel = chosen[name]
            return attempt(options, file, kernel["name"], picture, folder / f"{name}.npy")

        for name, (outcome, detail) in zip(names, pool.map(run, names)):
            plain = takes_only_images_and_numbers(chosen[name][1])
            everything[outcome] += 1
            simple[outcome] += plain
            print(f"{name:<64} {'images' if plain else 'buffers':<8} {outcome:<9} {detail}".rstrip(), flush=True)
    print(f"\n{'':<24}{'kernels':>9}{'rendered':>9}" + "".join(f"{outcome:>11}" for outcome in OUTCOMES))
    for title, counts in (("only images and numbers", simple), ("all", everything)):
        print(f"{title:<24}{counts.total():>9}{sum(counts[kind] for kind in RENDERED):>9}" +
              "".join(f"{counts[outcome]:>11}" for outcome in OUTCOMES))
    return int(everything["broke Kiln"] > 0)


if __name__ == "__main__":
    sys.exit(main())
