"""The worst case on continuous domains: against RSOME where it applies, and against the clock where no peer does."""

# RSOME has no type annotations.
# mypy: disable-error-code="no-untyped-call, import-untyped"

from __future__ import annotations

import harness  # first, to keep the peers to one thread

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rsome import E, dro, lpg_solver, maxof, norm, ro  # type: ignore[attr-defined]

Array = NDArray[np.float64]
RADIUS = 0.1


def form(coefficients: Array) -> str:
    """An affine function, with its constant last, in the coordinates z0, z1, ..."""
    return " + ".join([*(f"{a:.3f}*z{j}" for j, a in enumerate(coefficients[:-1])), f"{coefficients[-1]:.3f}"])


def ours(folder: Path, points: Array, loss: str, flags: Sequence[str], bound: float | None) -> harness.Run:
    names = [f"z{j}" for j in range(points.shape[1])]
    sample = harness.write_csv(folder / "sample.csv", names, points)
    domain = [f"--domain={name}=[{-bound},{bound}]" for name in names] if bound else []
    run = harness.time_ours(["solve", sample, f"--loss={loss}", f"--radius={RADIUS}", *flags, *domain])
    assert run.json["too_wide"] is None, run.output
    return run


def rsome_ball(points: Array, planes: Array, degree: float, bound: float) -> float:
    """The order-1 ball as RSOME's guide builds it, with a scenario for each atom."""
    count, dimension = points.shape
    model = dro.Model(count)
    z, length, shift = model.rvar(dimension), model.rvar(), model.dvar()
    ball = model.ambiguity()
    for atom, point in enumerate(points):
        ball[atom].suppset(norm(z - point, degree) <= length, z >= -bound, z <= bound)
    ball.exptset(E(length) <= RADIUS)
    ball.probset(model.p == 1 / count)
    model.minsup(E(maxof(*(plane[:-1] @ z + plane[-1] + shift for plane in planes))), ball)
    model.st(shift == 0)
    model.solve(lpg_solver, display=False)
    return float(model.get())


def rsome_dual(points: Array, planes: Array, degree: float, bound: float) -> float:
    """The dual linear program, derived beforehand and vectorized, which is the quickest way to use RSOME."""
    count, dimension = points.shape
    model = ro.Model()
    multiplier, ceilings = model.dvar(), model.dvar(count)
    model.min(RADIUS * multiplier + ceilings.sum() * (1 / count))
    for plane in planes:
        up, down, size = (model.dvar((count, dimension)) for _ in range(3))
        walls = (up * (bound - points) + down * (bound + points)).sum(axis=1)
        model.st(up >= 0, down >= 0, ceilings >= points @ plane[:-1] + plane[-1] + walls)
        model.st(size >= plane[:-1] - up + down, size >= up - down - plane[:-1])
        model.st((size if degree == 1 else size.sum(axis=1)) <= multiplier)
    model.solve(lpg_solver, display=False)
    return float(model.get())


def against_rsome(folder: Path, rng: np.random.Generator) -> None:
    points, bound = rng.uniform(-1, 1, (200, 10)).round(6), 2.0
    planes = rng.normal(size=(5, 11)).round(3)
    line = planes[0]
    losses = [
        ("max-affine, 5 pieces", f"max({', '.join(map(form, planes))})", planes),
        ("check loss of one form", f"pinball({form(line)}, 0.25)", np.array([0.25 * line, -0.75 * line])),
    ]
    harness.print_header()
    for work, loss, pieces in losses:
        for name, degree in [("l1", 1.0), ("max", np.inf)]:
            run = ours(folder, points, loss, [f"--norm={name}"], bound)
            for peer, solve, target in [("RSOME, `dro`", rsome_ball, 10), ("RSOME, dual LP", rsome_dual, 10)]:
                seconds, value = harness.time_peer(lambda: solve(points, pieces, degree, bound), repeats=1)
                assert abs(value - run.json["value"]) < 1e-5, (value, run.output)
                harness.print_row(f"{work}, {name}", run, peer, seconds, target)


def against_the_clock(folder: Path, rng: np.random.Generator) -> None:
    line = form(rng.normal(size=11))
    plane, space = "sin(3*z0) * cos(2*z1) + abs(z0 - z1) / 2", "sin(3*z0) * cos(2*z1) + tanh(z2 * z0) - abs(z1 - z2) / 2"
    print("\n| loss | atoms | coordinates | order | on the box | on the whole space |\n|---|--:|--:|--:|--:|--:|")
    for work, loss, count, dimension in [
        ("non-convex", plane, 20, 2),
        ("non-convex", space, 20, 3),
        ("Huber of one form", f"huber({line}, 1)", 200, 10),
        ("logistic of one form", f"softplus({line})", 200, 10),
        ("sine of one form", f"sin({line})", 200, 10),
    ]:
        points = rng.uniform(-1, 1, (count, dimension))
        for order in (1, 2):
            runs = [ours(folder, points, loss, [f"--order={order}"], bound) for bound in (2.0, None)]
            times = " | ".join(f"{run.seconds:.2g} s" for run in runs)
            print(f"| {work} | {count} | {dimension} | {order} | {times} |", flush=True)


def separable_sums(folder: Path, rng: np.random.Generator) -> None:
    """A newsvendor with 100 products and 2,000 days of demand, in every norm and order."""
    points = rng.uniform(-1, 1, (2000, 100))
    holding, shortage, stock = rng.uniform([0.5, 1, -0.5], [3, 6, 0.5], (100, 3)).round(2).T
    products = enumerate(zip(holding, shortage, stock))
    loss = " + ".join(f"{h}*relu({q} - z{j}) + {b}*relu(z{j} - {q})" for j, (h, b, q) in products)
    print("\n| norm | order | on the box | on the whole space |\n|---|--:|--:|--:|")
    for name in ("l1", "l2", "max"):
        for order in ("1", "2", "inf"):
            runs = [ours(folder, points, loss, [f"--norm={name}", f"--order={order}"], bound) for bound in (2.0, None)]
            print(f"| {name} | {order} | " + " | ".join(f"{run.seconds:.2g} s" for run in runs) + " |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        against_rsome(Path(scratch), np.random.default_rng(1))
        against_the_clock(Path(scratch), np.random.default_rng(2))
        separable_sums(Path(scratch), np.random.default_rng(3))
