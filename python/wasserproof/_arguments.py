"""Python's values in the few forms that the native half takes: arrays of floats, and the text of cells and flags."""

import os
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from numbers import Integral
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Frame(Protocol):
    """A data frame, such as those of pandas and Polars."""

    @property
    def columns(self) -> Any: ...

    def __getitem__(self, name: Any, /) -> Any: ...


Path: TypeAlias = str | os.PathLike[str]
Number: TypeAlias = float | Fraction | Decimal | str | np.floating[Any] | np.integer[Any]
Numbers: TypeAlias = ArrayLike | Sequence[Number] | Sequence[Sequence[Number]]
Sample: TypeAlias = Numbers | Frame | Mapping[str, Numbers] | Path
# A repeatable flag: one entry as on the command line, several, or a mapping from the names to what follows them.
Entries: TypeAlias = str | Iterable[str] | Mapping[str, Any] | None

Floats: TypeAlias = NDArray[np.floating[Any]]
Values: TypeAlias = Floats | list[str]
Table: TypeAlias = Floats | str | list[tuple[str, Values]]
Costs: TypeAlias = Floats | str | list[list[str]]
Source: TypeAlias = str | tuple[str, str]

# Up to here, a whole number is the shortest decimal of its float.
WHOLE_FLOATS = 2**53


def text(value: object) -> str:
    """A cell or a number as it prints, except that a truth value is 0 or 1."""
    return str(int(value) if isinstance(value, bool | np.bool_) else value)


def _columns(frame: Any) -> list[tuple[Any, Any]]:
    """The names and columns of a dict or a frame. Those of pandas may repeat a name, and Polars has no `items`."""
    return list(frame.items() if hasattr(frame, "items") else ((key, frame[key]) for key in frame.columns))


def _array(values: Any, name: str, dimensions: tuple[int, ...]) -> NDArray[Any]:
    """An array of native floats where those lose nothing, and otherwise of objects."""
    if isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values):
        raise ValueError(f"{name} has masked entries; fill them or leave them out")
    # In a list or a frame, NumPy would round a long integer that stands beside a float.
    if hasattr(values, "columns") and len(set(values.dtypes)) > 1:
        values = list(zip(*(np.asarray(column) for _, column in _columns(values)), strict=True))
    array = np.asarray(values, dtype=None if hasattr(values, "__array__") else object)
    if array.ndim not in dimensions:
        raise ValueError(f"{name} must be an array of {' or '.join(map(str, dimensions))} dimensions, not {array.ndim}")
    if array.dtype.kind == "f" and array.dtype.itemsize in (4, 8):
        return np.require(array, array.dtype.newbyteorder("="), "A")
    if array.dtype.kind in "biu" and np.all((array >= -WHOLE_FLOATS) & (array <= WHOLE_FLOATS)):
        return array.astype(np.float64)
    kinds = set(map(type, array.flat)) if array.dtype.kind == "O" else set()
    if kinds and kinds <= {float, np.float64}:
        return array.astype(np.float64)
    if any(issubclass(kind, list | tuple | np.ndarray) for kind in kinds):
        raise ValueError(f"the rows of {name} must have one length")
    return np.array([text(cell) for cell in array.flat], dtype=object).reshape(array.shape)


def _cells(column: NDArray[Any]) -> Values:
    return column if column.dtype.kind == "f" else list(column)


def values(column: object, name: str) -> Values:
    """A column, or a list of weights."""
    return _cells(_array(column, name, (1,)))


def weights(masses: object, name: str) -> Values | None:
    """Weights, of which none stands for equal ones."""
    return None if masses is None else values(masses, name)


def table(sample: Any, name: str) -> Table:
    """A sample. The columns of an array are x1, x2, …, as are those of a frame that only numbers them."""
    if isinstance(sample, str | os.PathLike):
        return os.fsdecode(sample)
    if isinstance(sample, Mapping) or hasattr(sample, "columns"):
        items = _columns(sample)
        is_numbered = all(isinstance(key, Integral) and int(key) >= 0 for key, _ in items)
        named = ((f"x{key + 1}" if is_numbered else str(key), column) for key, column in items)
        return [(key, values(column, f"the column `{key}` of {name}")) for key, column in named]
    array = _array(sample, name, (1, 2))
    if array.dtype.kind == "f":
        return array
    columns = array.T if array.ndim == 2 else [array]
    return [(f"x{number}", _cells(column)) for number, column in enumerate(columns, 1)]


def costs(matrix: object) -> Costs:
    """A matrix of costs, or the path of its file."""
    if isinstance(matrix, str | os.PathLike):
        return os.fsdecode(matrix)
    array = _array(matrix, "the cost matrix", (2,))
    return array if array.dtype.kind == "f" else [list(row) for row in array]


def _entry(name: object, value: object) -> str:
    if isinstance(value, Mapping):
        return f"{name}:" + ",".join(f"{text(label)}={text(number)}" for label, number in value.items())
    if isinstance(value, Iterable) and not isinstance(value, str):
        return f"{name}=" + ",".join(map(text, value))
    return f"{name}={text(value)}"


def lists(**flags: Entries) -> dict[str, object]:
    """Repeatable flags, each as the list of its entries."""

    def entries(given: str | Iterable[str] | Mapping[str, Any]) -> list[str]:
        if isinstance(given, Mapping):
            return [_entry(name, value) for name, value in given.items()]
        return [given] if isinstance(given, str) else [str(entry) for entry in given]

    return {flag: entries(given) for flag, given in flags.items() if given is not None}


def texts(**flags: object) -> dict[str, object]:
    """Flags of one value, each as its text."""
    return {flag: text(given) for flag, given in flags.items() if given is not None}
