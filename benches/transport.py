"""The Python package against POT, SciPy and lap. Arguments keep only the rows whose name contains one.

Every side starts from the same arrays of points, and pays for any cost matrix that it needs.
"""

import sys
from collections.abc import Callable

import harness
import lap  # type: ignore[import-untyped]
import numpy as np
import ot  # type: ignore[import-untyped]
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment  # type: ignore[import-untyped]
from scipy.spatial.distance import cdist  # type: ignore[import-untyped]

import wasserproof as wp

Array = NDArray[np.float64]

SIZES = (500, 1000, 2000, 4000)
DIMENSIONS = (2, 10, 100)
TARGET = 2

PEERS: dict[str, Callable[[Array], float]] = {
    "POT": lambda cost: ot.emd2([], [], cost, numItermax=10**9),
    "SciPy": lambda cost: cost[linear_sum_assignment(cost)].mean(),
    "lap": lambda cost: lap.lapjv(cost)[0] / len(cost),
}


def measure(name: str, size: int, dimension: int) -> None:
    a, b = np.random.default_rng(0).normal(size=(2, size, dimension))
    repeats = max(1, 2500 // size)
    ways: list[Callable[[], Array]] = [lambda: ot.dist(a, b, metric="euclidean"), lambda: cdist(a, b)]
    matrix_seconds, cost = min((harness.time_peer(way) for way in ways), key=lambda timed: timed[0])

    def seconds(solve: Callable[[Array], float]) -> float:
        spent, found = harness.time_peer(lambda: solve(cost), repeats)
        if abs(found / value - 1) > 1e-8:
            sys.exit(f"{name}: {found} is not {value}")
        return matrix_seconds + spent

    from_points, value = harness.time_peer(lambda: wp.distance(a, b).value, repeats)
    from_matrix = seconds(lambda cost: wp.transport(None, None, cost).value)
    peers = [seconds(solve) for solve in PEERS.values()]
    ratios = [min(peers) / ours for ours in (from_points, from_matrix)]
    cells = [f"{spent:.3g} s" for spent in (*peers, from_points, from_matrix)]
    cells += [f"{ratio:.1f}×{'' if ratio >= TARGET else ', MISSED'}" for ratio in ratios]
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    print(
        f"| points a side | {' | '.join(PEERS)} | `distance` | `transport` | ratio, `distance` | ratio, `transport` |"
    )
    print("|---|" + "--:|" * (len(PEERS) + 4))
    for size in SIZES:
        for dimension in DIMENSIONS:
            name = f"{size:,} in {dimension}-D"
            if any(word in name for word in sys.argv[1:] or [""]):
                measure(name, size, dimension)


if __name__ == "__main__":
    main()
