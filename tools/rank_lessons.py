"""Sets the profile's model against the clock, on the three transposes and the three reductions of the course.

Run it as `python3 tools/rank_lessons.py --device nvidia`, with kiln-cli on the PATH. It exits with 1 if the two rank
the versions of a lesson differently.
"""
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

COURSE = Path(__file__).resolve().parent.parent / "kernels/course"
LESSONS = {
    "10-coalescing": (["naive", "tiled", "padded"], ["--size", "4096x4096"]),
    "11-divergence": (["interleaved", "strided", "sequential"], ["--set", "list.count=16777216"]),
}


def answer_of(command: str, lesson: str, kernel: str) -> Any:
    line = ["kiln-cli", command, COURSE / f"{lesson}.kiln", "-k", kernel, *LESSONS[lesson][1], *sys.argv[1:], "--json"]
    return json.loads(subprocess.run(line, check=True, stdout=subprocess.PIPE).stdout)


def ranks_agree(lesson: str) -> bool:
    kernels = LESSONS[lesson][0]
    cost = {kernel: answer_of("profile", lesson, kernel)["counted"]["cost"] for kernel in kernels}
    time = {kernel: answer_of("bench", lesson, kernel)["results"][0]["median_ms"] for kernel in kernels}
    best = kernels[-1]
    for kernel in kernels:
        print(f"| `{kernel}` | {cost[kernel] / cost[best]:.2f} | {time[kernel] / time[best]:.2f} | {time[kernel]:.3f} |")
    return sorted(kernels, key=cost.__getitem__) == sorted(kernels, key=time.__getitem__)


if __name__ == "__main__":
    print("| kernel | modelled cost | time | ms |\n|---|---|---|---|")
    sys.exit(0 if all([ranks_agree(lesson) for lesson in LESSONS]) else 1)
