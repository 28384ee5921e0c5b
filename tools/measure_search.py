#!/usr/bin/env python3
"""Measures how near the tuner's search comes to the best variant of a tiled matrix product, in a tenth of the tries.

Every variant is timed first. Then each search's winner is raced against the best of them all.
"""
import argparse
import json
import os
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
VALUES = {"block_size_x": [8, 16, 32, 64], "block_size_y": [2, 4, 8, 16, 32], "COLUMNS": [1, 2, 4, 8],
          "ROWS": [1, 2, 4, 8], "DEPTH": [4, 8, 16, 32], "PADDING": [0, 1]}
RESTRICTIONS = ["block_size_x * block_size_y <= 1024",
                "4 * (block_size_y * ROWS * (DEPTH + PADDING) + DEPTH * block_size_x * COLUMNS) <= 48 * 1024"]
PRESET = """kiln = 1
source = '{source}'
global = ["N / COLUMNS", "M / ROWS"]
defines = {{ block_size_x = 16, block_size_y = 16, COLUMNS = 1, ROWS = 1, DEPTH = 16, PADDING = 0 }}
[args]
M = {rows}
N = {columns}
K = {depth}
A = {{ size = ["K", "M"], fill = "random()" }}
B = {{ size = ["N", "K"], fill = "random()" }}
C = {{ size = ["N", "M"] }}
"""


class Kiln:
    def __init__(self, program: str, device: str, folder: Path) -> None:
        self.program, self.device, self.folder = program, device, folder

    def run(self, *words: str) -> dict[str, Any]:
        command = [self.program, *words, "--device", self.device, "--json"]
        return json.loads(subprocess.run(command, cwd=self.folder, capture_output=True, check=True).stdout)

    def tune(self, values: dict[str, list[int]], *words: str) -> dict[str, Any]:
        varied = [f"--vary={name}={','.join(map(str, choices))}" for name, choices in values.items()]
        return self.run("tune", "p.kiln", *varied, *(f"--restrict={rule}" for rule in RESTRICTIONS), *words)

    def tune_in_shares(self) -> list[dict[str, Any]]:
        """Building takes most of the time, so the variants are shared among the cores. Each share saves its winner."""
        shares = [VALUES | {"COLUMNS": [columns], "ROWS": [rows]}
                  for columns in VALUES["COLUMNS"] for rows in VALUES["ROWS"]]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return list(pool.map(lambda i: self.tune(shares[i], "--budget=0.05", f"--save-preset=share{i}.kiln"),
                                 range(len(shares))))

    def time_of(self, preset: str) -> float:
        return float(self.run("bench", preset, "--budget=0.1")["results"][0]["median_ms"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kiln", default=str(ROOT / "build/bin/kiln-cli"))
    parser.add_argument("--device", default="0")
    parser.add_argument("--searches", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        source = ROOT / "tests/bench/kernels/product.cl"
        Path(folder, "p.kiln").write_text(PRESET.format(source=source, rows=1024, columns=1536, depth=768))
        kiln = Kiln(options.kiln, options.device, Path(folder))
        shares = kiln.tune_in_shares()
        rows = [row for share in shares for row in share["results"]]
        times = sorted(row["median_ms"] for row in rows if row["status"] == "ok")
        near = sum(time <= 1.05 * times[0] for time in times)
        print(f"{shares[0]['device']}: {len(rows)} variants, of which {len(times)} ran right and {near} are within 5% "
              f"of the best. The median one takes {times[len(times) // 2] / times[0]:.2f} times as long.", flush=True)
        winner = min((f"share{i}.kiln" for i in range(len(shares))), key=kiln.time_of)
        tries = len(rows) // 10
        for _ in range(options.searches):
            kiln.tune(VALUES, f"--max-variants={tries}", "--save-preset=found.kiln")
            best, found = kiln.run("bench", winner, "--against", "found.kiln")["results"]
            print(f"{tries} tries: {found['median_ms'] / best['median_ms']:.3f} times the best's time", flush=True)


if __name__ == "__main__":
    main()
