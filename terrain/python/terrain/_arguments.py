"""The types and checks that the package's arguments have in common."""

import math
import os
from typing import Any, TypeAlias, TypedDict, get_args

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._errors import ArgumentError, ArgumentTypeError

Path: TypeAlias = str | os.PathLike[str]
Bools: TypeAlias = NDArray[np.bool]
Bytes: TypeAlias = NDArray[np.uint8]
Doubles: TypeAlias = NDArray[np.float64]
Floats: TypeAlias = NDArray[np.float32]
Ids: TypeAlias = NDArray[np.int64]
Records: TypeAlias = NDArray[Any]

DEFAULTS = _core.defaults()
UNTURNED = (0, 0, 0, 1)


class Batch(TypedDict, total=False):
    """The keywords that every query takes."""

    threads: int
    """How many threads share the work: 1 by default, and -1 for one on each core."""
    out: NDArray[Any] | tuple[NDArray[Any], ...] | None
    """Receives the result, and must have its shape and dtype."""


class PlainBatch(Batch, total=False):
    """The keywords of a query that returns plain numbers, and so no field for a status."""

    statuses: Bytes | None
    """Receives the `Status` of each answer."""


def _with_masks(values: Any) -> NDArray[Any]:
    """As `np.asanyarray`, which would drop the masks of the rows in a list."""
    array = np.asanyarray(values)
    if isinstance(values, list | tuple):
        rows = list(values)
        for _ in range(array.ndim - 2):
            rows += [row for part in rows if isinstance(part, list | tuple) for row in part]
        if any(issubclass(kind, np.ma.MaskedArray) for kind in set(map(type, rows))):
            return np.ma.stack([_with_masks(row) for row in values])
    return array


def unmasked(values: Any, dtype: np.dtype[Any] = np.dtype(np.float64)) -> NDArray[Any]:
    """Values as a plain array, in which masked numbers are NaN of `dtype`. _core calls this."""
    array = _with_masks(values)
    # A mask of records has fields, and so no `any`.
    if not isinstance(array, np.ma.MaskedArray) or b"\1" not in array.mask.tobytes():
        return np.asarray(array)
    if array.dtype.names is not None:
        raise ArgumentError("records cannot be masked; select the ones to use with an index")
    if dtype.base.kind != "f":
        raise ArgumentError(f"a masked value cannot become {dtype.base}, which has no NaN")
    return np.ma.filled(array.astype(dtype.base), np.nan)


def choice(name: str, word: str, words: Any) -> int:
    """The number of `word` in a Literal that lists a C++ enum's names in their order."""
    if word not in get_args(words):
        raise ArgumentError(f"{name} cannot be {word!r}; it is one of {', '.join(get_args(words))}")
    return get_args(words).index(word)


def check_not_negative(**settings: float) -> None:
    """Refuses a setting for which the library would answer each element with INVALID."""
    for name, value in settings.items():
        if not 0 <= value < math.inf:
            raise ArgumentError(f"{name} must be finite and not negative, but is {value}")


def exactly(values: Any, dtype: Any, name: str) -> NDArray[Any]:
    """Converts to an integer type without wrapping or rounding."""
    values = unmasked(values, np.dtype(dtype))
    with np.errstate(invalid="ignore"):
        converted = values.astype(dtype, copy=False)
    if converted is not values and not np.array_equal(converted, values):
        limits = np.iinfo(dtype)
        raise ArgumentError(f"{name} must be whole numbers from {limits.min} to {limits.max}")
    return converted


def records(kind: str, **fields: Any) -> Records:
    """Records with the library's defaults but for these fields, which are broadcast together."""
    default = DEFAULTS[kind]
    shapes = []
    for name, value in fields.items():
        if name not in default.dtype.names:
            known = ", ".join(default.dtype.names)
            raise ArgumentTypeError(f"there is no field {name}; there are {known}")
        dtype = default.dtype[name]
        value = fields[name] = (exactly(value, dtype, name) if dtype.kind in "iu"
                                else unmasked(value, dtype))
        outer = value.ndim - dtype.ndim
        if outer < 0 or value.shape[outer:] != dtype.shape:
            raise ArgumentError(f"{name} must have a shape that ends in {dtype.shape}, "
                                f"but has {value.shape}")
        shapes.append(value.shape[:outer])
    made = np.zeros(np.broadcast_shapes(*shapes), default.dtype)
    made[...] = default[0]
    for name, value in fields.items():
        made[name] = value
    return made
