"""One function for each command."""

import json
import os
import warnings
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from . import _arguments as arguments
from . import _native
from ._arguments import Entries, Number, Numbers, Path, Sample, Source
from ._results import Distance, Risk, Run, Verification

Norm = Literal["l1", "l2", "max"]
Effort = Literal["quick", "full"]


def _warn(remarks: Iterable[str]) -> None:
    """What the program prints on standard error."""
    for remark in remarks:
        warnings.warn(remark, stacklevel=3)


def distance(
    a: Sample,
    b: Sample,
    weights_a: Numbers | None = None,
    weights_b: Numbers | None = None,
    order: Number = 1,
    norm: Norm = "l2",
    *,
    cost: Numbers | Path | None = None,
    fixed: Entries = None,
    scale: Entries = None,
    price: Entries = None,
    tolerance: Number | None = None,
    columns: Entries = None,
    ignore: Entries = None,
    weight: str | None = None,
    code: Entries = None,
    no_header: bool = False,
) -> Distance:
    """The Wasserstein distance between two samples, with an optimal coupling and a certificate.

    A sample is an array with a row for each point (its columns are x1, x2, …), a data frame, a dict of columns, or
    the path of a CSV file. Columns are matched by name. Weights are divided by their sum, and are equal by default.

    >>> result = distance([[0, 0]], [[3, 4], [0, 5]], weights_b=[1, 3], order=2)
    >>> result.value, result.exact
    (5.0, Fraction(25, 1))
    >>> result.coupling
    array([[0.25, 0.75]])
    >>> distance({"x": [0], "y": ["a"]}, {"x": [1], "y": ["b"]}, code={"y": {"a": 0, "b": 1}}, price={"y": 0.5}).value
    1.5
    """
    options = {
        **arguments.texts(order=order, norm=norm, tolerance=tolerance, weight=weight),
        **arguments.lists(fixed=fixed, scale=scale, price=price, columns=columns, ignore=ignore, code=code),
        "weights_a": arguments.weights(weights_a, "weights_a"),
        "weights_b": arguments.weights(weights_b, "weights_b"),
        "no_header": bool(no_header),
    }
    first, second = arguments.table(a, "the first sample"), arguments.table(b, "the second sample")
    result = Distance(_native.distance(first, second, None if cost is None else arguments.costs(cost), options))
    _warn(result.json["notes"])
    return result


def transport(weights_a: Numbers | None, weights_b: Numbers | None, cost: Numbers | Path) -> Distance:
    """The least cost of moving one list of weights onto another, exactly, under any matrix of finite costs.

    The matrix has a row for each of `weights_a`. Weights are divided by their sum, and `None` stands for equal ones.

    >>> result = transport([5, 3, 2], [2, 2, 6], [[0, 3, 7], [1, 0, 2], [4, 6, 0]])
    >>> result.exact
    Fraction(19, 10)
    >>> result.shipments[0]
    Shipment(source=0, target=0, mass=Fraction(1, 5))
    """
    first, second = arguments.weights(weights_a, "weights_a"), arguments.weights(weights_b, "weights_b")
    return Distance(_native.transport(first, second, arguments.costs(cost)))


def solve(
    sample: Sample,
    radius: Number,
    loss: str | None = None,
    *,
    domain: Entries = None,
    support: Sample | None = None,
    decide: Entries = None,
    subject_to: Entries = None,
    cvar: Number | None = None,
    vector: Entries = None,
    order: Number = 1,
    norm: Norm = "l2",
    fixed: Entries = None,
    scale: Entries = None,
    price: Entries = None,
    tolerance: Number | None = None,
    method: Literal["dual", "lp"] = "dual",
    effort: Effort = "quick",
    curve: bool = False,
    export_lp: bool = False,
    columns: Entries = None,
    ignore: Entries = None,
    weight: str | None = None,
    code: Entries = None,
    no_header: bool = False,
    threads: int | None = None,
) -> Risk:
    """The largest mean loss within a Wasserstein radius of a sample, or with `decide` the decision that minimizes it.

    A flag that the command repeats takes one entry, a list of them, or a dict from the names to the rest.
    `curve` fills the result's `curve` and `plot`, and `export_lp` its `linear_program`.

    >>> risk = solve([0], radius="1/2", loss="relu(x1 - 1)", domain={"x1": "[-3, 3]"})
    >>> risk.exact
    Fraction(1, 3)
    >>> risk.distribution.points.tolist(), risk.distribution.exact_weights
    ([[0.0], [3.0]], [Fraction(5, 6), Fraction(1, 6)])
    """
    options = {
        **arguments.texts(radius=radius, loss=loss, cvar=cvar, order=order, norm=norm, tolerance=tolerance),
        **arguments.texts(method=method, effort=effort, weight=weight, threads=threads),
        **arguments.lists(domain=domain, decide=decide, subject_to=subject_to, vector=vector),
        **arguments.lists(fixed=fixed, scale=scale, price=price, columns=columns, ignore=ignore, code=code),
        "support": None if support is None else arguments.table(support, "the support"),
        "no_header": bool(no_header),
    }
    answer = _native.solve(arguments.table(sample, "the sample"), options)
    result = Risk(answer, threads, curve=curve, export_lp=export_lp)
    _warn(result.json["notes"])
    if result.too_wide:
        _warn([f"the enclosure is wider than the tolerance: {result.too_wide}"])
    return result


def check(*claims: Path, effort: Effort = "quick", seed: int = 0, threads: int | None = None) -> Run:
    """Searches for counterexamples to claims: each is a claim file's text, its path, or the folder of a paper.

    >>> run = check('''
    ...     domain = { x = "[0, 1]" }
    ...     claim = "var(x, P) <= 0.24"
    ...     forall = { P = "distribution" }
    ... ''')
    >>> run.verdict
    'refuted'
    >>> verify(run.claims[0].parts[0].counterexample).accepted
    True
    """

    def source(number: int, claim: Path) -> Source:
        if isinstance(claim, str) and ("\n" in claim or "=" in claim) and not os.path.exists(claim):
            return ("claim" if len(claims) == 1 else f"claim-{number}", claim)
        return os.fsdecode(claim)

    if not claims:
        raise ValueError("there is no claim to check")
    sources = [source(number, claim) for number, claim in enumerate(claims, 1)]
    run = Run(_native.check(sources, arguments.texts(effort=effort, seed=seed, threads=threads)), threads)
    _warn(run.faults)
    return run


def audit(*ids: str, effort: Effort = "quick", seed: int = 0, threads: int | None = None) -> Run:
    """Tests built-in claims, such as "liu/lemma-2.3", or papers, such as "gao"; all of them if there is no id.

    >>> [(claim.id, claim.verdict) for claim in audit("gao/proposition-1").claims]
    [('gao/proposition-1', 'refuted')]
    """
    run = Run(_native.audit(ids, arguments.texts(effort=effort, seed=seed, threads=threads)), threads)
    _warn(run.faults)
    return run


def verify(proof: Path | Mapping[str, Any]) -> Verification:
    """Checks a certificate or a counterexample, given as JSON text, as the dict of that text, or by its path.

    >>> certificate = distance([0], [2]).certificate
    >>> verify(certificate).accepted
    True
    >>> verify(certificate.replace('"upper":"2"', '"upper":"1"').replace('"lower":"2"', '"lower":"1"')).rule
    'result'
    """
    if isinstance(proof, Mapping):
        proof = json.dumps(dict(proof))
    is_text = isinstance(proof, str) and proof.lstrip().startswith("{") and not os.path.exists(proof)
    return Verification(_native.verify(("the proof", str(proof)) if is_text else os.fsdecode(proof)))
