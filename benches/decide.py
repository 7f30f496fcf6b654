"""Robust decisions against CVXPY and RSOME: the worked examples for their values, and three large problems for speed.

With `--examples`, only the first are run.
"""

# RSOME has no type annotations, and CVXPY has few.
# mypy: disable-error-code="no-untyped-call, import-untyped, attr-defined"

from __future__ import annotations

import harness  # isort: skip  # first, to keep the peers to one thread

import shlex
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import cvxpy as cp
import numpy as np
from numpy.typing import NDArray
from rsome import E, dro, lpg_solver, maxof, norm

Array = NDArray[np.float64]
EXAMPLES = Path(__file__).resolve().parents[1] / "examples/decisions"
# The share of the tail, and its weight beside the mean, as in Mohajerin Esfahani and Kuhn's portfolio.
SHARE, AVERSION = 0.2, 10
# The portfolio's loss is the larger of two pieces, each a multiple of the return plus one of the threshold.
PIECES = [(-1.0, AVERSION), (-1 - AVERSION / SHARE, AVERSION * (1 - 1 / SHARE))]
# The cost of a unit of each product that is left over, and of one that is missing.
OVERAGE, UNDERAGE = np.array([1, 1, 2]), np.array([3, 5, 3])


def minimum(objective: cp.Expression, constraints: Sequence[cp.Constraint]) -> float:
    return float(cp.Problem(cp.Minimize(objective), list(constraints)).solve(solver=cp.CLARABEL))


def newsvendor(demand: Array) -> float:
    """In l1 at order 1 the products separate, and each demand stays or goes to an end of [0, 50]."""
    order, price, ceilings = cp.Variable(3, bounds=[0, 50]), cp.Variable(nonneg=True), cp.Variable(demand.shape)
    constraints = [cp.sum(order) <= 70]
    for product, column in enumerate(demand.T):
        for end in (column, np.zeros_like(column), np.full_like(column, 50)):
            for rate in (OVERAGE[product], -UNDERAGE[product]):
                constraints.append(ceilings[:, product] >= rate * (order[product] - end) - price * abs(end - column))
    return minimum(2 * price + cp.sum(ceilings) / len(demand), constraints)


def portfolio(returns: Array) -> float:
    """The dual linear program, with a multiplier for each sample, piece and wall."""
    count, assets = returns.shape
    weights, threshold = cp.Variable(assets, nonneg=True), cp.Variable()
    price, ceilings = cp.Variable(nonneg=True), cp.Variable(count)
    constraints = [cp.sum(weights) == 1]
    for slope, offset in PIECES:
        walls = cp.Variable((count, assets), nonneg=True)
        room = cp.sum(cp.multiply(walls, 1 + returns), axis=1)
        rates = walls + slope * np.ones((count, 1)) @ cp.reshape(weights, (1, assets), order="C")
        constraints += [slope * returns @ weights + offset * threshold + room <= ceilings]
        constraints += [rates <= price, -rates <= price]
    return minimum(0.01 * price + cp.sum(ceilings) / count, constraints)


def portfolio_in_rsome(returns: Array) -> float:
    """The ball as RSOME's guide builds it, with a scenario for each sample."""
    count, assets = returns.shape
    model = dro.Model(count)
    weights, threshold, z, length = model.dvar(assets), model.dvar(), model.rvar(assets), model.rvar()
    ball = model.ambiguity()
    for atom, point in enumerate(returns):
        ball[atom].suppset(norm(z - point, 1) <= length, z >= -1)
    ball.exptset(E(length) <= 0.01)
    ball.probset(model.p == 1 / count)
    model.minsup(E(maxof(*(slope * (weights @ z) + offset * threshold for slope, offset in PIECES))), ball)
    model.st(weights >= 0, weights.sum() == 1)
    model.solve(lpg_solver, display=False)
    return float(model.get())


def lasso(table: Array) -> float:
    """The square of the square-root lasso's objective, by Blanchet, Kang and Murthy."""
    slopes = cp.Variable(table.shape[1] - 1)
    residual = cp.norm(table[:, -1] - table[:, :-1] @ slopes) / np.sqrt(len(table))
    return minimum(residual + 0.2 * cp.norm1(slopes), []) ** 2


def logistic(table: Array, radius: float) -> float:
    """The program of Shafieezadeh-Abadeh, Mohajerin Esfahani and Kuhn, with a price of 1 for a flip."""
    slopes, price = cp.Variable(table.shape[1] - 1), cp.Variable()
    margins = (table[:, -1:] * table[:, :-1]) @ slopes
    ceilings = cp.maximum(cp.logistic(-margins), cp.logistic(margins) - price)
    return minimum(radius * price + cp.sum(ceilings) / len(table), [cp.norm(slopes) <= price])


def portfolio_flags(assets: int) -> str:
    return (
        f"--radius 0.01 --norm l1 --vector r=r1..r{assets} --domain r=[-1,inf) --decide w=simplex({assets})"
        f" --decide t=(-inf,inf) --loss '-dot(w,r) + {AVERSION}*(t + relu(-dot(w,r) - t)/{SHARE})'"
    )


def logistic_flags(features: int, radius: float) -> str:
    return (
        f"--radius {radius} --price y=1 --vector x=x1..x{features} --decide b=(-inf,inf)^{features}"
        " --loss softplus(-y*dot(b,x))"
    )


def compare(sample: Path, flags: str, peer: Callable[[Array], float]) -> tuple[harness.Run, float, float]:
    """Our run, the peer's time, and how far its value is outside our enclosure, which must be narrow."""
    table = np.loadtxt(sample, delimiter=",", skiprows=1)
    run = harness.time_ours(["solve", sample, *shlex.split(flags)], repeats=1)
    seconds, value = harness.time_peer(lambda: peer(table), repeats=1)
    error = max(run.json["lower"] - value, value - run.json["upper"], 0.0)
    assert run.json["too_wide"] is None and error < 1e-4 * (1 + abs(value)), (run.output, value)
    print(f"{sample.stem}: [{run.json['lower']}, {run.json['upper']}], peer {value}", file=sys.stderr)
    return run, seconds, error


def check_examples() -> None:
    costs = " + ".join(
        f"max({OVERAGE[j]}*(q[{j + 1}]-d{j + 1}), {UNDERAGE[j]}*(d{j + 1}-q[{j + 1}]))" for j in range(3)
    )
    stock = "--radius 2 --norm l1 --vector d=d1..d3 --domain d=[0,50] --decide q=[0,50]^3"
    fit = "--radius 0.2 --order 2 --norm max --fixed y --vector x=x1..x3 --decide b=(-inf,inf)^3"
    examples: list[tuple[str, str, Callable[[Array], float]]] = [
        ("demand", f"{stock} --subject-to q[1]+q[2]+q[3]<=70 --loss '{costs}'", newsvendor),
        ("returns", portfolio_flags(3), portfolio),
        ("returns", portfolio_flags(3), portfolio_in_rsome),
        ("regression", f"{fit} --loss (y-dot(b,x))^2", lasso),
        ("labels", logistic_flags(3, 0.05), partial(logistic, radius=0.05)),
    ]
    for name, flags, peer in examples:
        assert compare(EXAMPLES / f"{name}.csv", flags, peer)[2] < 1e-6, name


def measure(folder: Path) -> None:
    rng = np.random.default_rng(1)
    harness.print_header()
    for count, assets, name, peer, target in [
        (300, 10, "RSOME", portfolio_in_rsome, 50),
        (1000, 30, "CVXPY and Clarabel", portfolio, 5),
    ]:
        grades = np.arange(1, assets + 1) * 10 / assets
        returns = rng.normal(0, 0.02, (count, 1)) + rng.normal(0.03 * grades, 0.025 * grades, (count, assets))
        sample = harness.write_csv(folder / "returns.csv", [f"r{j + 1}" for j in range(assets)], returns.clip(-1))
        run, seconds, _ = compare(sample, portfolio_flags(assets), peer)
        harness.print_row(f"portfolio, {count:,} × {assets}", run, name, seconds, target)
    features = rng.normal(size=(10_000, 30))
    labels = np.sign(features @ rng.normal(0, 0.4, 30) + rng.logistic(size=10_000))
    header = [*(f"x{j + 1}" for j in range(30)), "y"]
    sample = harness.write_csv(folder / "labels.csv", header, np.column_stack([features, labels]))
    run, seconds, _ = compare(sample, logistic_flags(30, 0.01), partial(logistic, radius=0.01))
    harness.print_row("logistic with label flips, 10,000 × 30", run, "CVXPY and Clarabel", seconds, 5)


if __name__ == "__main__":
    check_examples()
    if "--examples" not in sys.argv:
        with tempfile.TemporaryDirectory() as name:
            measure(Path(name))
