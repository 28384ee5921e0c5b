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
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "kiln-lint"
INCLUDE = re.compile(r'^#include "((?:core|app|tests)/[^"]+)"', re.MULTILINE)
# One version, since each formats a little differently and brings new checks.
CLANG_FORMAT = "clang-format-19"
CLANG_TIDY = "clang-tidy-19"
# The groups of core, in the order of the flow.
GROUPS = ["base", "data", "code", "plan", "run", "tools"]


class Unit(NamedTuple):
    flags: tuple[str, ...]
    sources: list[Path]


def included(path: Path) -> list[str]:
    return INCLUDE.findall(path.read_text())


def target_folder(path: Path) -> Path:
    """The folder whose CMakeLists.txt builds this file."""
    return next(folder for folder in path.parents if (folder / "CMakeLists.txt").exists())


def allowed_folders(target: Path) -> set[Path]:
    uses = re.search(r"USES([a-z_\s]+)", (target / "CMakeLists.txt").read_text())
    names = uses[1].split() if uses else []
    return {target} | {folder for name in names for folder in ROOT.glob(f"core/*/{name}")}


def stage_of(folder: Path) -> int:
    """Where a folder stands in the flow. The programs come after all of core."""
    top, group = folder.relative_to(ROOT).parts[:2]
    return GROUPS.index(group) if top == "core" else len(GROUPS)


def check_includes(files: list[Path]) -> bool:
    """A file may include only the folders that its target lists after USES, and none from a later group."""
    complaints = []
    for path in files:
        if path.is_relative_to(ROOT / "tests"):
            continue
        target = target_folder(path)
        allowed = allowed_folders(target)
        for header in included(path):
            used = target_folder(ROOT / header)
            opening = f"{path.relative_to(ROOT)}: includes {header}"
            if used not in allowed:
                complaints.append(f"{opening}, which its CMakeLists.txt does not list in USES")
            elif stage_of(used) > stage_of(target):
                complaints.append(f"{opening}, which comes later in the flow: {', '.join(GROUPS)}")
    for complaint in complaints:
        print(complaint)
    return not complaints


def check_type_names() -> bool:
    """Two types of one name link without a word, and then each may be destroyed as the other."""
    homes: dict[str, list[str]] = {}
    for path in sorted([*ROOT.glob("core/**/*.h"), *ROOT.glob("app/**/*.h")]):
        namespace = ""
        for line in path.read_text().splitlines():
            if opening := re.match(r"namespace ([\w:]+) \{", line):
                namespace = opening[1]
            elif definition := re.match(r"(?:struct|class|enum class) (\w+)[^;:]*(?: : [^;]*)?\{", line):
                homes.setdefault(f"{namespace}::{definition[1]}", []).append(str(path.relative_to(ROOT)))
    clashes = {name: paths for name, paths in homes.items() if len(paths) > 1}
    for name, paths in clashes.items():
        print(f"{name} is defined in {' and in '.join(paths)}")
    return not clashes


def with_headers(sources: list[Path]) -> set[Path]:
    found, pending = set(), list(sources)
    while pending:
        path = pending.pop()
        if path not in found:
            found.add(path)
            pending += [ROOT / header for header in included(path)]
    return found


def tidy_flags(command: str) -> tuple[str, ...]:
    """GCC's flags, less warnings, optimisation and the precompiled header, which Clang cannot read."""
    command = re.sub(r" -include \S+cmake_pch.hxx", "", command)
    words = shlex.split(command)[1:-4]  # between the compiler and "-o OBJECT -c SOURCE"
    return tuple(word for word in words if not word.startswith(("-W", "-O")))


def tidy_units(files: list[Path]) -> list[Unit]:
    """The build's own units, a folder each: clang-tidy spends its time in library headers, so each is read once."""
    units = []
    for entry in json.loads((ROOT / "build/compile_commands.json").read_text()):
        compiled = Path(entry["file"])
        sources = [compiled]
        if compiled.parent.name == "Unity":
            sources = [Path(name) for name in re.findall(r'^#include "(.+)"', compiled.read_text(), re.MULTILINE)]
        sources = [path for path in sources if path in files]
        if sources:
            units.append(Unit(tidy_flags(entry["command"]), sources))
    return units


def tidy(unit: Unit) -> bool:
    flags, sources = unit
    digest = hashlib.sha256(" ".join(flags).replace(str(ROOT), "").encode())
    for path in [ROOT / ".clang-tidy", Path(__file__), *sorted(with_headers(sources))]:
        digest.update(path.read_bytes())
    passed = CACHE / digest.hexdigest()
    if passed.exists():
        return True
    joined = ROOT / "build/lint" / f"{passed.name}.cpp"
    joined.parent.mkdir(exist_ok=True)
    joined.write_text("".join(f'#include "{path}"\n' for path in sorted(sources)))
    done = subprocess.run([CLANG_TIDY, "--quiet", f"--config-file={ROOT / '.clang-tidy'}",
                           f"--header-filter=^{re.escape(str(ROOT))}/(core|app|tests)/", str(joined), "--", *flags],
                          capture_output=True, text=True, errors="replace")
    joined.unlink()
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
        subprocess.run([CLANG_FORMAT, "-i", *files], check=True)
    results = [subprocess.run([CLANG_FORMAT, "--dry-run", "-Werror", *files]).returncode == 0,
               check_includes(files), check_type_names()]
    CACHE.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(int(os.environ.get("KILN_JOBS", os.cpu_count() or 1))) as pool:
        results += pool.map(tidy, tidy_units(files))
    print(f"lint: {len(files)} files, {'clean' if all(results) else 'FAILED'}")
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
