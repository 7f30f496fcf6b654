"""Measures the power of `wasserproof check` on planted claims, half of them false.

Usage: python3 benches/power.py benches/power/held-out.txt [--seed N] [--only NAME...]

A false claim is caught if it is refuted, or suspect where it has unnamed constants. The script fails if a true claim
is either, or if a counterexample does not pass `verify`.
"""

import argparse
import json
import re
import resource
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ADVERSE = ("refuted", "suspect")


@dataclass
class Result:
    verdict: str
    seconds: float
    instances: int
    unresolved: int


def sections(path: Path) -> list[tuple[str, str]]:
    """Each planted pair's heading and text."""
    parts = re.split(r"^## (.*)\n", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
    return list(zip(parts[1::2], parts[2::2]))


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def check(program: str, text: str, seed: int) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        claim, stored = Path(folder, "planted.toml"), Path(folder, "counterexample.json")
        claim.write_text(text, encoding="utf-8")
        start = cpu_seconds()
        command = [program, "check", str(claim), "--json", "--threads", "1", "--seed", str(seed)]
        run = subprocess.run(command, stdout=subprocess.PIPE, check=False)
        seconds = cpu_seconds() - start
        part = json.loads(run.stdout)["claims"][0]["parts"][0]
        if "counterexample" in part:
            stored.write_text(json.dumps(part["counterexample"]), encoding="utf-8")
            subprocess.run([program, "verify", str(stored)], stdout=subprocess.DEVNULL, check=True)
        return Result(part["verdict"], seconds, part["instances"], part.get("tally", {}).get("unresolved", 0))


def summary(results: list[Result], verdicts: tuple[str, ...]) -> str:
    count = sum(result.verdict in verdicts for result in results)
    seconds = [result.seconds for result in results]
    times = f"median {statistics.median(seconds):.2f}, longest {max(seconds):.2f} CPU seconds"
    return f"{count} of {len(results)} {' or '.join(verdicts)}; {times}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claims", type=Path)
    parser.add_argument("--program", default="target/release/wasserproof")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", nargs="*", help="the names of the pairs to run")
    parser.add_argument("--side", choices=["true", "false"], help="run only the true or the false claims")
    args = parser.parse_args()
    sides = [args.side] if args.side else ["true", "false"]
    results: dict[str, list[Result]] = {side: [] for side in sides}
    for heading, text in sections(args.claims):
        if args.only and heading.split(":")[0] not in args.only:
            continue
        cells = []
        for side in sides:
            result = check(args.program, re.sub(r"«(.*?)\|(.*?)»", r"\1" if side == "true" else r"\2", text), args.seed)
            results[side].append(result)
            cells.append(f"{result.verdict:9} {result.seconds:5.2f} s {result.instances:5} tested {result.unresolved:3} open")
        print(f"{heading:36}", " | ".join(cells), flush=True)
    for side in sides:
        print(f"{side}:", summary(results[side], ("supported",) if side == "true" else ADVERSE))
    return int(any(result.verdict in ADVERSE for result in results.get("true", [])))


if __name__ == "__main__":
    sys.exit(main())
