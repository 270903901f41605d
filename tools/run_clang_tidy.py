"""Runs clang-tidy on the translation units of a build directory. Run it from the source root.

clang-tidy reports only on files that a unit includes and HeaderFilterRegex matches, so any other
source file is an error.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path.cwd()
# These are not in the build; clang-tidy infers their flags from the most similar unit's.
EXTRA_UNITS = sorted([*ROOT.glob("tests/fuzz/*.cpp"), *ROOT.glob("tools/cmake/*.cpp")])


def find_included_files(units: list[Path]) -> set[Path]:
    """Returns `units` and the transitive closure of their quoted includes."""
    visited: set[Path] = set()
    pending = list(units)
    while pending:
        path = pending.pop().resolve()
        if path not in visited and path.is_file():
            visited.add(path)
            for name in re.findall(r'(?m)^\s*#\s*include\s*"([^"]+)"', path.read_text()):
                pending += [ROOT / name, path.parent / name]
    return visited


def list_coverage_errors(sources: list[Path], units: list[Path]) -> list[str]:
    header_filter = re.findall(r"(?m)^HeaderFilterRegex: '(.+)'$", (ROOT / ".clang-tidy").read_text())[0]
    included_files = find_included_files(units)
    errors = []
    for source in sources:
        if not re.search(header_filter, str(source)):
            errors.append(f"{source}: HeaderFilterRegex of .clang-tidy does not match this file")
        if source not in included_files:
            errors.append(f"{source}: no translation unit includes this file")
    return errors


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build_directory", type=Path)
    parser.add_argument("sources", type=Path, nargs="+", help="every .cpp and .hpp file of the project")
    parser.add_argument("--units", default="", metavar="REGEX", help="check only the units whose paths match")
    options = parser.parse_args()

    entries = json.loads((options.build_directory / "compile_commands.json").read_text())
    entries = [entry for entry in entries if not entry["file"].endswith(".c")]
    units = [Path(entry["file"]) for entry in entries] + EXTRA_UNITS
    errors = list_coverage_errors([source.resolve() for source in options.sources], units)
    units = [unit for unit in units if re.search(options.units, str(unit))]
    if not units:
        errors.append(f"no translation unit matches --units {options.units}")
    if errors:
        print(*errors, sep="\n", file=sys.stderr)
        return 1

    compiler = shlex.split(entries[0]["command"])[0]
    libgcc_path = Path(subprocess.check_output([compiler, "-print-libgcc-file-name"], text=True).strip())
    compiler_flags = [
        f"--gcc-install-dir={libgcc_path.parent}",  # GCC's standard library, not the distribution's
        "-DHWY_COMPILE_ONLY_STATIC",  # one SIMD target per kernel
        "-w",  # compiler warnings are GCC's job, and Clang does not know all of its -W flags
        "-fno-caret-diagnostics",
    ]
    command = ["clang-tidy-22", "--quiet", "-p", str(options.build_directory), "--config-file=.clang-tidy"]
    command += [f"--extra-arg={flag}" for flag in compiler_flags]

    def check_unit(unit: Path) -> bool:
        process = subprocess.run([*command, str(unit)], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        print(process.stdout, end="", flush=True)
        return process.returncode == 0

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as executor:
        return 0 if all(list(executor.map(check_unit, units))) else 1


sys.exit(main())
