"""A terrain's heights, holes, materials and layers, indexed like arrays."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._errors import ArgumentError


class Window(NamedTuple):
    """A rectangle of samples or of cells."""

    column: int
    row: int
    columns: int
    rows: int

    @property
    def slices(self) -> tuple[slice, slice]:
        """The same rectangle as an index, for a `Grid` or an array."""
        return slice(self.row, self.row + self.rows), slice(self.column, self.column + self.columns)


class DirtyRegion(NamedTuple):
    """What a renderer has to draw again after an edit."""

    cells: Window
    """Those whose triangles may have changed."""
    shaded_cells: Window
    """Those, and the ring around them whose vertex normals may have."""


def dirty_regions(rows: NDArray[np.int32]) -> list[DirtyRegion]:
    return [DirtyRegion(Window(*cells), Window(*shaded)) for cells, shaded in rows.tolist()]


def window_within(window: tuple[int, int, int, int] | None, shape: tuple[int, ...]) -> Window:
    """The caller's window, or all of a grid of this shape."""
    column, row, columns, rows = (0, 0, shape[1], shape[0]) if window is None else window
    if not (0 <= column < column + columns <= shape[1] and 0 <= row < row + rows <= shape[0]):
        raise ArgumentError(f"the window {window} is empty, or is not within {shape[1]} columns "
                            f"and {shape[0]} rows")
    return Window(column, row, columns, rows)


class Reading(np.ndarray[Any, Any]):
    """What a `Grid` held. It is read-only, since a write to it would not reach the terrain."""

    is_fresh = False  # Straight from the grid, and not a view of such a one.

    def check_writable(self) -> None:
        if not self.flags.writeable:
            raise ValueError("this is a read-only copy of the terrain's values; index the grid "
                             "once, as in heights[3, 4] = 0, or change a .copy() and assign it")

    def __setitem__(self, index: Any, values: Any) -> None:
        self.check_writable()
        super().__setitem__(index, values)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else array.view(np.ndarray)

    def __repr__(self) -> str:
        return repr(self.view(np.ndarray))


def _on_a_copy(name: str) -> Callable[[Reading, Any], Any]:
    """`grid[index] += 1` applies the operator to a reading, and assigns what that returns."""

    def apply(self: Reading, other: Any) -> Any:
        if not self.is_fresh:
            self.check_writable()
        return getattr(np.ndarray, name)(np.array(self) if self.is_fresh else self, other)

    return apply


for _name in "add sub mul truediv floordiv mod pow and or xor lshift rshift".split():
    setattr(Reading, f"__i{_name}__", _on_a_copy(f"__i{_name}__"))


class Grid(NDArrayOperatorsMixin):
    """Indexed by [row, column]. Reading gives a read-only copy, and assigning edits the terrain.

    An index reads or writes only the rectangle around what it selects. `+=`, and an assignment
    that leaves part of that rectangle or of a layer's channels alone, are a read and then a write,
    between which another thread's edit can be lost. A copy or a pickle is a plain array.
    """

    def __init__(self, shape: tuple[int, ...], read: Callable[[Window], Any],
                 write: Callable[[Window, Any], Any], convert: Callable[[ArrayLike], Any],
                 show: Callable[[Any], Any] = lambda stored: stored) -> None:
        self.shape = shape
        self._read, self._write, self._convert, self._show = read, write, convert, show

    def __reduce__(self) -> tuple[Any, ...]:
        return np.array, (self[...],)

    def __repr__(self) -> str:
        return f"<terrain.Grid of shape {self.shape}>"

    def __len__(self) -> int:
        return self.shape[0]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a terrain's grid can only be read as a copy")
        values = np.asarray(self._copy_of(...), dtype)
        values.flags.writeable = bool(copy)
        return values

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if method == "at" or any(isinstance(out, Grid) for out in options.get("out", ())):
            raise TypeError("a grid is edited through an index, as in heights[...] += 1")
        arrays = (one[...] if isinstance(one, Grid) else one for one in inputs)
        return getattr(ufunc, method)(*arrays, **options)

    def __getitem__(self, index: Any) -> Any:
        values = self._copy_of(index)
        if not isinstance(values, np.ndarray):
            return values
        reading = values.view(Reading)
        reading.flags.writeable = False
        reading.is_fresh = True
        return reading

    def __iter__(self) -> Iterator[Any]:
        return iter(self[...])

    def __reversed__(self) -> Iterator[Any]:
        return iter(self[...][::-1])

    def __setitem__(self, index: Any, values: ArrayLike) -> None:
        window, within, is_covered = self._locate(index)
        converted = self._convert(values)
        block = (np.empty((window.rows, window.columns, *self.shape[2:]), converted.dtype)
                 if is_covered else self._read(window))
        block[within] = converted
        self._write(window, block)

    def _copy_of(self, index: Any) -> Any:
        window, within, _ = self._locate(index)
        return self._show(self._read(window)[within])

    def _locate(self, index: Any) -> tuple[Window, Any, bool]:
        """The window that holds an index, the index within that, and whether it takes all of it."""
        parts = () if index is ... else index if isinstance(index, tuple) else (index,)
        if not all(isinstance(part, slice | int | np.integer) and not isinstance(part, bool)
                   for part in parts):
            return *self._bound(index), False
        spans, within = [], list[Any]()
        is_covered = len(parts) <= 2
        for size, part in zip(self.shape[:2], (*parts, slice(None), slice(None))):
            if isinstance(part, slice):
                chosen = range(size)[part]
                ends = sorted((chosen[0], chosen[-1])) if chosen else (0, -1)
                within.append(slice(None, None, chosen.step))
                is_covered &= abs(chosen.step) == 1
            elif -size <= part < size:
                ends = [int(part) % size] * 2
                within.append(0)
            else:
                raise IndexError(f"index {part} is out of bounds for an axis of size {size}")
            spans.append((ends[0], ends[1] + 1 - ends[0]))
        (row, rows), (column, columns) = spans
        return Window(column, row, columns, rows), (*within, *parts[2:]), is_covered

    def _bound(self, index: Any) -> tuple[Window, Any]:
        """The same for any other index, which NumPy applies to the coordinates of the elements."""
        rows, columns, *channels = (np.broadcast_to(axis, self.shape)[index]
                                    for axis in np.indices(self.shape, np.int32, sparse=True))
        if rows.size == 0:
            return Window(0, 0, 0, 0), (rows, columns, *channels)
        row, column = int(rows.min()), int(columns.min())
        window = Window(column, row, int(columns.max()) + 1 - column, int(rows.max()) + 1 - row)
        return window, (rows - row, columns - column, *channels)
