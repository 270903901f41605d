"""Times whole processes, interleaved with any baseline, and prints a Markdown table."""

import argparse
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from .cases import Benchmark, BenchmarkRegistry, Command
from .inputs import InputGenerator

# A baseline is not repeated once its runs have taken this long.
MAX_BASELINE_SECONDS = 15


@dataclass
class Measurement:
    seconds: float = 0
    peak_megabytes: float = 0


def measure_commands(commands: list[Command], directory: Path) -> Measurement:
    shutil.rmtree(directory / "out", ignore_errors=True)
    measurement = Measurement()
    peak_path = directory / "peak"
    for command in commands:
        start = time.perf_counter()
        # A direct child would inherit this process's peak RSS, so GNU time starts the command.
        subprocess.run(["/usr/bin/time", "-f", "%M", "-o", peak_path, *command], check=True, stdout=subprocess.DEVNULL)
        measurement.seconds += time.perf_counter() - start
        measurement.peak_megabytes = max(measurement.peak_megabytes, int(peak_path.read_text()) / 1000)
    return measurement


def run_and_format_benchmark(
    name: str, benchmark: Benchmark, devices: list[str], directory: Path, run_count: int
) -> str:
    """Interleaves the devices' and the baseline's runs, so that all see the same load. Short ones repeat more."""
    if not benchmark.has_rendering():
        devices = ["none"]
    runs: dict[str, list[Measurement]] = {device: [] for device in devices}
    commands = {
        device: [command + ([] if device == "none" else ["--device", device]) for command in benchmark.commands]
        for device in devices
    }
    # Fills the shader and file caches.
    warmup_seconds = max(measure_commands(commands[device], directory).seconds for device in devices)
    baseline_times: list[float] = []
    for _ in range(run_count * (5 if warmup_seconds < 0.1 else 1)):
        for device in devices:
            runs[device].append(measure_commands(commands[device], directory))
        if sum(baseline_times) < MAX_BASELINE_SECONDS:
            baseline_times.append(measure_commands(benchmark.baseline_commands, directory).seconds)
    baseline_seconds = statistics.median(baseline_times)
    rows = []
    for device, measurements in runs.items():
        seconds = statistics.median(run.seconds for run in measurements)
        peak_megabytes = max(run.peak_megabytes for run in measurements)
        baseline_columns = " | "
        if benchmark.baseline_commands:
            baseline_columns = f"{baseline_seconds:.3f} | {baseline_seconds / seconds:.1f}x"
        rows.append(f"| {name} | {device} | {seconds:.3f} | {peak_megabytes:.0f} | {baseline_columns} |")
    return "\n".join(rows)


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/benchmark", description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="run only the benchmarks whose names match")
    parser.add_argument("--animate", required=True, help=argparse.SUPPRESS)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=3, help="runs per benchmark; the median is shown")
    parser.add_argument("--baseline", metavar="PROGRAM", help="a baseline, run as PROGRAM SCENE OUT all|last|none")
    parser.add_argument("--devices", nargs="+", default=["cpu", "auto"], metavar="DEVICE", help="time each of these")
    parser.add_argument("--release", metavar="PROGRAM", help="an earlier animate, as the baseline of the examples")
    parser.add_argument(
        "--turntable", type=Path, nargs="+", default=[], metavar="MODEL", help="also time a turntable of these"
    )
    parser.add_argument("--course", type=Path, metavar="DIR", help="also time a course directory's scenes")
    parser.add_argument(
        "--blender", type=Path, nargs="+", default=[], metavar="MODEL", help="also time these in Blender"
    )
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the last inputs here, for profiling")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        directory = (options.keep or Path(temporary)).resolve()
        directory.mkdir(exist_ok=True)
        inputs = InputGenerator(directory, options.seed)
        registry = BenchmarkRegistry(
            inputs,
            options.animate,
            options.baseline,
            options.course,
            options.blender,
            options.release,
            options.turntable,
        )
        print("| Benchmark | Device | Seconds | Peak MB | Baseline seconds | Ratio |\n|---|---|--:|--:|--:|--:|")
        for name, make_benchmark in registry.list_benchmarks():
            if re.search(options.pattern, name):
                inputs.set_seed(options.seed)
                rows = run_and_format_benchmark(name, make_benchmark(), options.devices, directory, options.runs)
                print(rows, flush=True)


main()
