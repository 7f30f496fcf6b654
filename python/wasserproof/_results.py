"""The results. Each prints as its command's text, displays in Jupyter, and pickles."""

import csv
import html
import json
import math
import sys
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar, NamedTuple
from urllib.parse import quote

import numpy as np
from numpy.typing import NDArray

from ._native import Answer


def _fraction(text: str) -> Fraction:
    """`Fraction` itself refuses a text of more than 4,300 digits."""
    return Fraction(*(int(Decimal(part)) for part in text.split("/")))


class _Result:
    """The command's output, and the pieces that are made when they are first asked for."""

    # What a pickle must hold, as the solver's own state stays behind.
    _PIECES: ClassVar[tuple[str, ...]] = ()

    json: dict[str, Any]
    """What the command prints with `--json`."""

    def __init__(self, answer: Answer, threads: int | None = 1) -> None:
        self.json = json.loads(answer.json)
        self._text = answer.text
        self._answer = answer
        self._threads = int(threads or 0)
        self._made: dict[str, Any] = {}

    def _make(self, name: str) -> Any:
        return json.loads(self._answer.piece(name, self._threads))

    def _attempt(self, name: str) -> Any:
        """A piece, or the refusal to make it."""
        if name not in self._made:
            try:
                self._made[name] = self._make(name)
            except ValueError as refusal:
                self._made[name] = refusal
        return self._made[name]

    def _piece(self, name: str) -> Any:
        piece = self._attempt(name)
        if isinstance(piece, ValueError):
            raise piece
        return piece

    def __getstate__(self) -> dict[str, Any]:
        for name in self._PIECES:
            self._attempt(name)
        return {name: value for name, value in vars(self).items() if name in ("json", "_text", "_made")}

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self._text)}</pre>"


class _Enclosure(_Result):
    """An optimal value between certified bounds."""

    @property
    def value(self) -> float:
        """The value, with no more digits than are known; NaN if none is."""
        return math.nan if self.json["value"] is None else float(self.json["value"])

    @property
    def lower(self) -> float:
        """A float that is certainly at most the value."""
        return min(float(self.json["lower"]), math.inf if self.json["lower"] == "inf" else sys.float_info.max)

    @property
    def upper(self) -> float:
        """A float that is certainly at least the value."""
        return max(float(self.json["upper"]), -math.inf if self.json["upper"] == "-inf" else -sys.float_info.max)

    @property
    def exact(self) -> Fraction | None:
        """The value, if it is known to be this fraction. For a distance of finite order k, it is the k-th power."""
        return None if self.json["exact"] is None else _fraction(self.json["exact"])

    @property
    def certificate(self) -> str:
        """The proof of both bounds, as the JSON text that `verify` checks."""
        return str(self._piece("certificate"))

    def __float__(self) -> float:
        return self.value

    def _repr_html_(self) -> str:
        rows = (html.escape(line).partition("  ") for line in self._text.splitlines())
        cells = (f"<tr><th>{label}</th><td style='text-align:left'>{rest.strip()}</td></tr>" for label, _, rest in rows)
        return f"<table>{''.join(cells)}</table>"


class Shipment(NamedTuple):
    """The mass that moves between two points, which are counted from 0."""

    source: int
    target: int
    mass: Fraction


class Distance(_Enclosure):
    """The result of `distance` or `transport`."""

    _PIECES = ("certificate", "coupling")

    @cached_property
    def shipments(self) -> list[Shipment]:
        """An optimal coupling, exactly and without its zeros. It is empty if the distance is infinite."""
        return [Shipment(move["from"], move["to"], _fraction(move["mass"])) for move in self._piece("coupling")[1]]

    @cached_property
    def coupling(self) -> NDArray[np.float64]:
        """The same as a matrix of floats, with a row for each point of the first sample."""
        matrix = np.zeros(self._piece("coupling")[0])
        for source, target, mass in self.shipments:
            matrix[source, target] += float(mass)
        return matrix


@dataclass(frozen=True)
class Distribution:
    """Weighted points, as fractions and as arrays of the nearest floats."""

    columns: list[str]
    exact_points: list[list[Fraction]]
    exact_weights: list[Fraction]

    @property
    def points(self) -> NDArray[np.float64]:
        """A row for each point."""
        return np.array(self.exact_points, dtype=np.float64)

    @property
    def weights(self) -> NDArray[np.float64]:
        """The mass of each point."""
        return np.array(self.exact_weights, dtype=np.float64)


class Risk(_Enclosure):
    """The result of `solve`."""

    _PIECES = ("certificate", "distribution", "decision")

    def __init__(self, answer: Answer, threads: int | None, *, curve: bool, export_lp: bool) -> None:
        super().__init__(answer, threads)
        for name, is_wanted in ("curve", curve), ("plot", curve), ("linear_program", export_lp):
            self._made[name] = self._make(name) if is_wanted else None

    def _repr_html_(self) -> str:
        picture = f'<img alt="The curve against the radius" src="data:image/svg+xml,{quote(self.plot or "")}">'
        return super()._repr_html_() + (picture if self.plot else "")

    @property
    def too_wide(self) -> str | None:
        """Why the enclosure is wider than the tolerance, if it is."""
        reason: str | None = self.json["too_wide"]
        return reason

    @cached_property
    def distribution(self) -> Distribution:
        """The worst-case distribution."""
        columns, law = self._piece("distribution")
        points = [[_fraction(cell) for cell in point] for point in law["points"]]
        return Distribution(columns, points, [_fraction(weight) for weight in law["weights"]])

    @property
    def exact_decision(self) -> dict[str, Any]:
        """For each name in `decide`, a `Fraction` or a list of them. The upper bound is this decision's worst case."""
        choices = self._piece("decision")
        return {
            name: [*map(_fraction, cells)] if is_vector else _fraction(*cells) for name, cells, is_vector in choices
        }

    @property
    def decision(self) -> dict[str, Any]:
        """For each name in `decide`, a float or an array."""
        choices = self.exact_decision.items()
        return {name: np.array(at, dtype=np.float64) if isinstance(at, list) else float(at) for name, at in choices}

    @property
    def curve(self) -> dict[str, NDArray[np.float64]] | None:
        """With `curve=True`, the value and any decision against the radius, as named columns. An empty cell is NaN."""
        if self._made["curve"] is None:
            return None
        columns = zip(*csv.reader(self._made["curve"].splitlines()), strict=True)
        return {name: np.array([float(cell or "nan") for cell in cells]) for name, *cells in columns}

    @property
    def plot(self) -> str | None:
        """With `curve=True`, its picture in SVG."""
        text: str | None = self._made["plot"]
        return text

    @property
    def linear_program(self) -> str | None:
        """With `export_lp=True`, the primal in CPLEX LP format."""
        text: str | None = self._made["linear_program"]
        return text


class _Record(dict[str, Any]):
    """An object of the command's JSON, whose keys are also attributes."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]


class Part(_Record):
    """One statement, step, repair, remark or mutant of a claim. A refuted one has a `counterexample` for `verify`."""

    name: str
    kind: str
    statement: str
    verdict: str


class Claim(_Record):
    """The result for one claim."""

    id: str
    title: str
    verdict: str
    parts: list[Part]


class Run(_Result):
    """The result of `check` or `audit`. In Jupyter it displays as its report, with typeset claims and plots."""

    _PIECES = ("verdict", "faults", "report")

    def _make(self, name: str) -> Any:
        return dict(self._answer.report(self._threads)) if name == "report" else super()._make(name)

    @property
    def verdict(self) -> str:
        """The gravest of the claims' verdicts, such as "supported" or "refuted"."""
        return str(self._piece("verdict"))

    @property
    def claims(self) -> list[Claim]:
        """The result for each claim."""
        return [Claim(claim, parts=[Part(part) for part in claim["parts"]]) for claim in self.json["claims"]]

    @property
    def faults(self) -> list[str]:
        """What is wrong with the checks themselves: mutants that escaped, and checks that broke."""
        return list(self._piece("faults"))

    @property
    def report(self) -> dict[str, bytes]:
        """The files that `--out` writes, by their paths. `index.html` is complete in itself."""
        return dict(self._piece("report"))

    def _repr_html_(self) -> str:
        # The frame keeps the page's styles and the notebook's apart. Its links to its own sections need the base.
        page = self.report["index.html"].decode().replace("<head>", '<head><base href="about:srcdoc">', 1)
        style = "width:100%;height:40em;border:0;resize:vertical"
        return f'<iframe title="Report" sandbox="allow-scripts" style="{style}" srcdoc="{html.escape(page)}"></iframe>'


class Verification(_Result):
    """The result of `verify`. It is true if the proof is accepted."""

    @property
    def accepted(self) -> bool:
        """Whether the proof establishes what it says."""
        return bool(self.json["accepted"])

    @property
    def rule(self) -> str | None:
        """The rule that a rejected proof breaks."""
        rule: str | None = self.json.get("rule")
        return rule

    def __bool__(self) -> bool:
        return self.accepted
