"""Runs each CUDA kernel of the project twice, built by nvcc and translated by Kiln, and compares results and times.

Run it as `python3 tools/compare_nvcc.py [--device D]... [KERNEL]...` after a build. It needs NumPy, nvcc and an NVIDIA
GPU. Results are compared at a small, odd size, and times are taken at a large one.
"""
import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import numpy as np

from cuda_driver import Built, Gpu, Outcome
from nvcc_cases import CHECKED_SIZE, Case, Image, Size, cases_at

ROOT = Path(__file__).resolve().parent.parent
BUDGET = 0.02  # seconds of sampling for each kernel
PATIENCE = 40  # seconds for one run of kiln-cli
SHORTEST = 0.01  # milliseconds; below this, the cost of launching is much of nvcc's time
T = TypeVar("T")


def output_of(*command: object) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, errors="replace")
    if done.returncode != 0:
        said = (done.stderr or done.stdout).replace(f"{ROOT}/", "").strip().splitlines()
        errors = [line for line in said if "error" in line] or said
        raise RuntimeError("\n    ".join(errors[:4]) or f"{command[0]} exited with {done.returncode}")
    return done.stdout


def build_with_nvcc(path: str, architecture: str, scratch: Path) -> dict[str, Built]:
    """The file's kernels, by their names in C++."""
    target = scratch / (Path(path).name + ".cubin")
    output_of(shutil.which("nvcc") or "/usr/local/cuda/bin/nvcc", "-cubin", f"-arch={architecture}", "-std=c++17",
              "--expt-relaxed-constexpr", "-w", "-o", target, ROOT / path)
    cubin = target.read_bytes()
    symbols = sorted({symbol.decode() for symbol in re.findall(rb"\.text\.(\w+)", cubin)})
    names = output_of("c++filt", "--no-params", *symbols).splitlines()
    return {name: Built(cubin, symbol) for name, symbol in zip(names, symbols)}


class Kiln:
    def __init__(self, program: Path, scratch: Path) -> None:
        self.program, self.scratch = program, scratch
        self.files: dict[int, Path] = {}
        self.saving = threading.Lock()

    def file_of(self, array: np.ndarray, is_row: bool) -> Path:
        """Many cases share a large input, which is saved once."""
        with self.saving:
            if id(array) not in self.files:
                self.files[id(array)] = self.scratch / f"input{len(self.files)}.npy"
                np.save(self.files[id(array)], array[np.newaxis] if is_row else array)
            return self.files[id(array)]

    def flags_for(self, name: str, value: np.ndarray | np.generic | Image, spare_blanks: bool) -> list[str]:
        array = value.texels if isinstance(value, Image) else value
        if array.ndim == 0 and array.dtype.names:
            return [f"--set={name}.{key}={array[key]}" for key in array.dtype.names]
        if array.ndim == 0:
            return [f"--set={name}={array}"]
        if not spare_blanks or array.any():
            return ["-i", f"{name}={self.file_of(array, is_row=isinstance(value, Image) and array.ndim == 2)}"]
        if array.ndim == 1:
            return [f"--set={name}.count={len(array)}"]
        sides = array.shape[:max(array.ndim - 1, 2)]
        return [f"--set={name}.size={','.join(map(str, reversed(sides)))}"]

    def command(self, verb: str, case: Case, device: str) -> list[object]:
        words = [self.program, verb, ROOT / case.path, "-k", case.kernel, "--device", device, "--timeout", PATIENCE,
                 "--global", ",".join(map(str, case.threads)), "--local", ",".join(map(str, case.block))]
        for name, value in (case.arguments | case.constants).items():
            words += self.flags_for(name, value, spare_blanks=verb == "bench")
        return words

    def result(self, case: Case, device: str) -> np.ndarray:
        target = Path(tempfile.mkdtemp(dir=self.scratch)) / "result.npy"
        output_of(*self.command("render", case, device), "--show", case.output, "-o", target)
        return np.load(target)

    def milliseconds(self, case: Case, device: str) -> float:
        row = json.loads(output_of(*self.command("bench", case, device), "--json", "--budget", BUDGET))["results"][0]
        if row["status"] != "ok":
            raise RuntimeError(row["reason"])
        return row["median_ms"]


@dataclass
class Trial:
    """What is known of one kernel. A step that failed leaves its part empty."""
    case: Case
    built: Built | None = None
    theirs: Outcome | None = None
    ours: dict[str, np.ndarray | None] = field(default_factory=dict)  # by device
    our_milliseconds: float | None = None
    failures: list[str] = field(default_factory=list)

    def attempt(self, step: str, work: Callable[..., T], *arguments: object) -> T | None:
        try:
            return work(*arguments)
        except Exception as error:  # whatever it is, the other kernels go on
            self.failures.append(f"{step}: {error if isinstance(error, RuntimeError) else repr(error)}")
            return None

    def ratio(self) -> float | None:
        return self.our_milliseconds / self.theirs.milliseconds if self.our_milliseconds and self.theirs else None


def largest_difference(case: Case, theirs: np.ndarray, ours: np.ndarray) -> float:
    """Raises an error if the two do not agree."""
    theirs = (theirs.view(np.float32) if theirs.dtype == np.complex64 else theirs).ravel()
    ours = ours.ravel()
    if (ours.dtype, ours.size) != (theirs.dtype, theirs.size):
        raise RuntimeError(f"Kiln gives {ours.size} of {ours.dtype}, and nvcc {theirs.size} of {theirs.dtype}")
    if not theirs.any():
        raise RuntimeError("the result is blank")
    differences = np.abs(ours.astype(float) - theirs)
    if theirs.dtype.kind == "f":
        differences /= np.maximum(np.abs(theirs), 1)
    beyond = np.flatnonzero(~(differences <= case.tolerance))
    if len(beyond) > case.edges * theirs.size:
        firsts = ", ".join(f"[{i}] is {ours[i]} for {theirs[i]}" for i in beyond[:3])
        raise RuntimeError(f"{len(beyond)} of {theirs.size} values differ by more than {case.tolerance:.2g}: {firsts}")
    return differences.max()


def build_and_render(trials: list[Trial], kiln: Kiln, devices: list[str], architecture: str) -> None:
    def render(trial: Trial, device: str) -> None:
        trial.ours[device] = trial.attempt(f"Kiln on {device}", kiln.result, trial.case, device)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        paths = {trial.case.path for trial in trials}
        builds = {path: pool.submit(build_with_nvcc, path, architecture, kiln.scratch) for path in paths}
        for trial in trials:
            for device in devices:
                pool.submit(render, trial, device)
    for trial in trials:
        trial.built = trial.attempt("nvcc", lambda case: builds[case.path].result()[case.kernel], trial.case)


def run_on_gpu(trials: list[Trial], size: Size) -> None:
    gpu = Gpu(size)
    for trial in trials:
        if trial.built:
            trial.theirs = trial.attempt("nvcc's kernel", gpu.run, trial.case.kernel, trial.built)
    gpu.close()


def time_with_kiln(trials: list[Trial], kiln: Kiln, device: str, size: Size, at_once: int) -> None:
    cases = cases_at(size)

    def measure(trial: Trial) -> None:
        trial.our_milliseconds = trial.attempt("kiln-cli bench", kiln.milliseconds, cases[trial.case.kernel], device)

    with ThreadPoolExecutor(at_once) as pool:
        list(pool.map(measure, [trial for trial in trials if trial.ours[device] is not None]))


def print_row(trial: Trial) -> None:
    def cell(number: float | None, form: str) -> str:
        return f"{'-' if number is None else format(number, form):>11}"

    differences = []
    for device, ours in trial.ours.items():
        if ours is not None and trial.theirs:
            differences.append(trial.attempt(f"DIFFERS on {device}", largest_difference, trial.case,
                                             trial.theirs.result, ours))
        elif ours is not None and not ours.any():
            trial.failures.append(f"Kiln on {device}: the result is blank")
    largest = max(differences) if differences and None not in differences else None
    theirs = trial.theirs.milliseconds if trial.theirs else None
    print(f"{trial.case.kernel:42}{cell(largest, '.2g')}{cell(theirs, '.4f')}{cell(trial.our_milliseconds, '.4f')}"
          f"{cell(trial.ratio(), '.2f')}  {'FAILED' if trial.failures else 'ok'}"
          f"{' (too short to time well)' if theirs and theirs < SHORTEST else ''}")
    for failure in trial.failures:
        print(f"    {failure}")


def print_report(trials: list[Trial], compared: bool) -> None:
    print(f"{'kernel':42}{'difference':>11}{'nvcc, ms':>11}{'Kiln, ms':>11}{'ratio':>11}")
    for trial in trials:
        print_row(trial)
    good = [trial for trial in trials if not trial.failures]
    print(f"\n{len(good)} of {len(trials)} kernels {'agree with nvcc' if compared else 'build and run'}.")
    # A wrong kernel's time says nothing.
    if ratios := sorted((trial.ratio(), trial.case.kernel) for trial in good if trial.ratio()):
        (least, fastest), (most, slowest) = ratios[0], ratios[-1]
        print(f"Kiln's time over nvcc's, for {len(ratios)} kernels: median "
              f"{statistics.median(ratio for ratio, _ in ratios):.2f}, from {least:.2f} ({fastest}) "
              f"to {most:.2f} ({slowest}).")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernels", nargs="*", help="only the kernels whose name or file holds one of these")
    parser.add_argument("--device", action="append",
                        help="where Kiln runs the kernels; by default nvidia. Only the first is timed")
    parser.add_argument("--kiln", type=Path, default=ROOT / "build/bin/kiln-cli", metavar="PATH", help="of kiln-cli")
    parser.add_argument("--without-gpu", action="store_true",
                        help="only build with nvcc and run with Kiln, by default on PoCL")
    parser.add_argument("--side", type=int, help="time with this many threads squared: 2048, or 256 without a GPU")
    parser.add_argument("--at-once", type=int, default=min(6, max(1, (os.cpu_count() or 1) // 2)), metavar="N",
                        help="how many of Kiln's timings may overlap. Each spends most of its time starting, and "
                             "leaves the GPU idle; 1 is the quietest")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    devices = options.device or ["portable" if options.without_gpu else "nvidia"]
    size = (options.side or (256 if options.without_gpu else 2048),) * 2
    trials = [Trial(case) for case in cases_at(CHECKED_SIZE).values()
              if any(word in f"{case.path} {case.kernel}" for word in options.kernels or [""])]
    if not trials:
        sys.exit(f"No kernel's name or file holds {' or '.join(options.kernels)}.")
    start = time.monotonic()

    def tell(done: str) -> None:
        print(f"{time.monotonic() - start:3.0f} s: {done}", file=sys.stderr, flush=True)

    # One step after another, so that nothing else has the GPU while nvcc's kernels are timed.
    with tempfile.TemporaryDirectory() as folder:
        kiln = Kiln(options.kiln.resolve(), Path(folder))
        build_and_render(trials, kiln, devices, "sm_90" if options.without_gpu else "native")
        tell("built with nvcc, and run with Kiln")
        if not options.without_gpu:
            run_on_gpu(trials, size)
            tell("run and timed nvcc's kernels")
        time_with_kiln(trials, kiln, devices[0], size, options.at_once)
        tell("timed Kiln's kernels")
    print_report(trials, compared=not options.without_gpu)
    return int(any(trial.failures for trial in trials))


if __name__ == "__main__":
    sys.exit(main())
