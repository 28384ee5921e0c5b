"""Checks formatting, the includes between folders, and clang-tidy. Run it as ./dev lint."""
import argparse
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "kiln-lint"
INCLUDE = re.compile(r'^#include "((?:core|app|tests)/[^"]+)"', re.MULTILINE)


def included(path: Path) -> list[str]:
    return INCLUDE.findall(path.read_text())


def check_includes(files: list[Path]) -> bool:
    """A file may include only the folders of core/ that its target lists after USES."""
    clean = True
    for path in files:
        top, name = path.relative_to(ROOT).parts[:2]
        if top == "tests":
            continue
        uses = re.search(r"USES([a-z_\s]+)", (ROOT / top / name / "CMakeLists.txt").read_text())
        allowed = {f"{top}/{name}"} | {f"core/{used}" for used in (uses[1].split() if uses else [])}
        for header in included(path):
            if "/".join(header.split("/")[:2]) not in allowed:
                print(f"{path.relative_to(ROOT)}: includes {header}, which its CMakeLists.txt does not list in USES")
                clean = False
    return clean


def with_headers(sources: list[Path]) -> set[Path]:
    found, pending = set(), list(sources)
    while pending:
        path = pending.pop()
        if path not in found:
            found.add(path)
            pending += [ROOT / header for header in included(path)]
    return found


def tidy_units(files: list[Path]) -> dict[tuple[Path, tuple[str, ...]], list[Path]]:
    """Groups sources by folder and flags: clang-tidy spends its time in library headers, so each is read once."""
    units: dict[tuple[Path, tuple[str, ...]], list[Path]] = {}
    for entry in json.loads((ROOT / "build/compile_commands.json").read_text()):
        path = Path(entry["file"])
        if path in files:
            words = shlex.split(entry["command"])[1:-4]
            flags = tuple(word for word in words if not word.startswith(("-W", "-O")))
            units.setdefault((path.parent, flags), []).append(path)
    return units


def tidy(flags: tuple[str, ...], sources: list[Path]) -> bool:
    digest = hashlib.sha256(" ".join(flags).replace(str(ROOT), "").encode())
    for path in [ROOT / ".clang-tidy", Path(__file__), *sorted(with_headers(sources))]:
        digest.update(path.read_bytes())
    passed = CACHE / digest.hexdigest()
    if passed.exists():
        return True
    unit = ROOT / "build/lint" / f"{passed.name}.cpp"
    unit.parent.mkdir(exist_ok=True)
    unit.write_text("".join(f'#include "{path}"\n' for path in sorted(sources)))
    done = subprocess.run(["clang-tidy-15", "--quiet", f"--config-file={ROOT / '.clang-tidy'}",
                           f"--header-filter=^{re.escape(str(ROOT))}/(core|app|tests)/", str(unit), "--", *flags],
                          capture_output=True, text=True, errors="replace")
    unit.unlink()
    print(f"clang-tidy {sources[0].parent.relative_to(ROOT)}\n{done.stdout}", end="", flush=True)
    if done.returncode == 0:
        passed.touch()
    elif not done.stdout:
        print(done.stderr)
    return done.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", default=["core", "app", "tests"])
    parser.add_argument("--fix", action="store_true", help="reformat the files first")
    options = parser.parse_args()
    files = sorted(path for folder in options.folders for path in (ROOT / folder).rglob("*")
                   if path.suffix in (".cpp", ".h") and "fixtures" not in path.parts)
    if options.fix:
        subprocess.run(["clang-format-15", "-i", *files], check=True)
    results = [subprocess.run(["clang-format-15", "--dry-run", "-Werror", *files]).returncode == 0,
               check_includes(files)]
    CACHE.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(int(os.environ.get("KILN_JOBS", os.cpu_count() or 1))) as pool:
        results += pool.map(lambda unit: tidy(unit[0][1], unit[1]), tidy_units(files).items())
    print(f"lint: {len(files)} files, {'clean' if all(results) else 'FAILED'}")
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
