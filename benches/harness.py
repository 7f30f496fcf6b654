"""Times the whole `wasserproof` process against a peer's computation alone, on one thread each.

Import this module before NumPy: it sets the variables that keep the peers to one thread.
Times are CPU seconds (user and system), the least of several runs.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[variable] = "1"

PROGRAM = Path(os.environ.get("WASSERPROOF", Path(__file__).resolve().parents[1] / "target/release/wasserproof"))

# A child's peak memory starts at that of the process it was forked from, so a bare interpreter,
# which holds none of the benchmark's arrays, starts the command and reports on it.
LAUNCHER = """
import os, sys
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as report:
    print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss, file=report)
sys.exit(os.waitstatus_to_exitcode(status))
"""

Result = TypeVar("Result")


@dataclass(frozen=True)
class Run:
    """One process: its CPU time, its peak memory (never below the launcher's 10 MB) and its output."""

    seconds: float
    megabytes: float
    output: str

    @property
    def json(self) -> Any:
        return json.loads(self.output)


def time_command(command: Sequence[str | Path], repeats: int = 3) -> Run:
    """The fastest of several runs of a command, which must succeed."""
    units_per_megabyte = 2**20 if sys.platform == "darwin" else 2**10
    runs = []
    with tempfile.NamedTemporaryFile("r") as report:
        for _ in range(repeats):
            launch = [sys.executable, "-S", "-c", LAUNCHER, report.name, *map(str, command)]
            output = subprocess.run(launch, stdout=subprocess.PIPE, text=True, check=True).stdout
            seconds, memory = map(float, Path(report.name).read_text().split())
            runs.append(Run(seconds, memory / units_per_megabyte, output))
    return min(runs, key=lambda run: run.seconds)


def time_ours(arguments: Sequence[str | Path], repeats: int = 3) -> Run:
    """Runs `wasserproof` with these arguments, on one thread and with JSON output."""
    if not PROGRAM.exists():
        sys.exit(f"{PROGRAM} is missing: run `cargo build --release`, or set WASSERPROOF")
    return time_command([PROGRAM, *arguments, "--json", "--threads", "1"], repeats)


def time_peer(compute: Callable[[], Result], repeats: int = 3) -> tuple[float, Result]:
    """The CPU seconds of the fastest of several calls, and the result of the last."""
    fastest = float("inf")
    for _ in range(repeats):
        start = time.process_time()
        result = compute()
        fastest = min(fastest, time.process_time() - start)
    return fastest, result


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Iterable[float]], form: str = ".6f") -> Path:
    """Writes numbers in the given format: six decimals, unless told otherwise."""
    lines = [",".join(header), *(",".join(format(cell, form) for cell in row) for row in rows)]
    path.write_text("\n".join(lines) + "\n")
    return path


def print_header() -> None:
    """Starts the Markdown table that `print_row` fills."""
    print("| work | ours | memory | peer | its time | ratio | target |")
    print("|---|--:|--:|---|--:|--:|---|")


def print_row(work: str, ours: Run, peer: str, peer_seconds: float, target: float | None = None) -> None:
    """Prints how many times faster than the peer we are, and whether that meets the target."""
    ratio = peer_seconds / ours.seconds
    outcome = "" if target is None else f"{target:g}×, {'met' if ratio >= target else 'MISSED'}"
    times = f"{ours.seconds:.3g} s | {ours.megabytes:.0f} MB | {peer} | {peer_seconds:.3g} s"
    print(f"| {work} | {times} | {ratio:.1f}× | {outcome} |", flush=True)
