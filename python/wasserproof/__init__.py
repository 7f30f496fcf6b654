"""Wasserstein distances, worst cases and robust decisions with certificates, and tests of theorems about them.

Each function is a command of the `wasserproof` program, and its keywords are that command's flags. A float is read
as its shortest decimal, and a `Fraction` or a string exactly. Bad input raises `ValueError`.

>>> import wasserproof as wp
>>> result = wp.distance([0, 0.1], [0.3, 0.4])
>>> result.exact
Fraction(3, 10)
>>> wp.verify(result.certificate).accepted
True
"""

from ._commands import audit, check, distance, solve, transport, verify
from ._native import VERSION as __version__
from ._results import Claim, Distance, Distribution, Part, Risk, Run, Shipment, Verification

__all__ = [
    "Claim",
    "Distance",
    "Distribution",
    "Part",
    "Risk",
    "Run",
    "Shipment",
    "Verification",
    "__version__",
    "audit",
    "check",
    "distance",
    "solve",
    "transport",
    "verify",
]
