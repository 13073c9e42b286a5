"""Changing a terrain, and sending and undoing those changes."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import Floats, exactly, unmasked
from ._core import Hole, Mark
from ._errors import ArgumentError, ArgumentTypeError
from ._grids import DirtyRegion, Grid, Window, dirty_regions
from ._naming import names_faults
from ._options import layout_of
from ._queries import check_layer

_CHANNELS = 4


class Brush(NamedTuple):
    """A point or a rectangle, seen from above, and the ground within `radius` of it."""

    x: float
    y: float
    radius: float
    hardness: float = 0
    """The share of the radius in which the effect is full: 0 for a bowl, 1 for a sheer edge."""
    half_length: float = 0
    half_width: float = 0
    angle: float = 0
    """Turns the rectangle, in degrees from x towards the second axis."""


def _floats(values: ArrayLike) -> Floats:
    return unmasked(values, np.dtype(np.float32)).astype(np.float32, copy=False)


def _whole_holes(values: ArrayLike) -> NDArray[Any]:
    cut = unmasked(values, np.dtype(bool))
    if cut.dtype != bool:
        raise ArgumentTypeError("holes must be bools; hole_halves takes values of terrain.Hole")
    return cut * np.uint8(Hole.BOTH)


def _hole_halves(values: ArrayLike) -> NDArray[Any]:
    holes = exactly(values, np.uint8, "hole_halves")
    if np.asarray(values).dtype == bool or (holes > Hole.BOTH).any():
        raise ArgumentError("hole_halves must be values of terrain.Hole; holes takes bools")
    return holes


@names_faults()
class Edits:
    """The part of `Terrain` that changes it. An edit that is refused changes nothing."""

    _world: _core.World

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and columns of samples. There is one fewer of each of cells."""
        layout = layout_of(self._world)
        return layout.rows, layout.columns

    @property
    def heights(self) -> Grid:
        """The height of each sample. NaN, or a masked value, is a void."""
        return Grid(self.shape, self._world.read_heights, self._world.write_heights, _floats)

    @property
    def samples(self) -> Grid:
        """The samples as they are stored now, before the height scale and offset."""
        name = ("uint16", "int16", "float32")[self._world.sample_type()]
        return Grid(self.shape, getattr(self._world, f"read_{name}"),
                    getattr(self._world, f"write_{name}"),
                    _floats if name == "float32" else partial(exactly, dtype=name, name="samples"))

    @property
    def holes(self) -> Grid:
        """Whether each cell has a triangle cut out. Assigning cuts out both, or puts both back."""
        return Grid(self._cells, self._world.read_holes, self._world.write_holes, _whole_holes,
                    lambda halves: halves != 0)

    @property
    def hole_halves(self) -> Grid:
        """The `Hole` of each cell, which tells its two triangles apart."""
        return Grid(self._cells, self._world.read_holes, self._world.write_holes, _hole_halves)

    @property
    def materials(self) -> Grid:
        """What each cell is made of, from 0 to 255. The meaning is yours."""
        return Grid(self._cells, self._world.read_materials, self._world.write_materials,
                    partial(exactly, dtype=np.uint8, name="materials"))

    def layer(self, layer: int, channels: int = 1) -> Grid:
        """Your own numbers for each sample, by [row, column, channel]. There are 8 layers of up to
        4 channels. Assigning keeps any further channels."""
        check_layer(layer)
        if channels not in range(1, _CHANNELS + 1):
            raise ArgumentError(f"a layer has from 1 to 4 channels, not {channels}")
        return Grid((*self.shape, channels), partial(self._world.read_layer, layer, channels),
                    partial(self._write_layer, layer), _floats)

    def _write_layer(self, layer: int, window: Window, values: Floats) -> None:
        channels = values.shape[-1]
        if channels < _CHANNELS:
            # The library sets further channels to 0, so those in use are written back.
            whole = self._world.read_layer(layer, _CHANNELS, window)
            whole[..., :channels] = values
            used = [channel + 1 for channel in range(channels, _CHANNELS)
                    if whole[..., channel].any()]
            values = whole[..., :max(used, default=channels)]
        self._world.write_layer(layer, values.shape[-1], window, values)

    def set_hole(self, triangle: int, cut: bool = True) -> DirtyRegion:
        """Cuts out one triangle, such as the one that a ray hit, or puts it back."""
        return dirty_regions(self._world.set_hole(triangle, cut))[0]

    def store_floats(self) -> None:
        """Stores 16-bit samples as floats from now on, so that no edit is rounded to a step."""
        self._world.store_floats()

    def raise_ground(self, brush: Brush, amount: float) -> DirtyRegion:
        """Raises the ground by `amount` where the effect is full, or digs if it is negative."""
        return dirty_regions(self._world.raise_ground(brush, amount))[0]

    def flatten_ground(self, brush: Brush, height: float) -> DirtyRegion:
        """Levels the brush's rectangle, and blends back over its radius."""
        return dirty_regions(self._world.flatten_ground(brush, height))[0]

    def paint_material(self, brush: Brush, material: int) -> DirtyRegion:
        """Paints the cells whose middle the brush covers."""
        material = exactly(material, np.uint8, "materials").item()
        return dirty_regions(self._world.paint_material(brush, material))[0]

    def paint_layer(self, brush: Brush, layer: int, value: ArrayLike) -> DirtyRegion:
        """Blends the first one to four channels of a layer towards `value`."""
        return dirty_regions(self._world.paint_layer(brush, layer, value))[0]

    def mark(self) -> Mark:
        """Marks the present. While the mark lives, the terrain keeps what edits replace."""
        return self._world.mark()

    def changes_since(self, mark: Mark) -> bytes:
        """What differs between the mark and now, in bytes that are the same on every machine."""
        return self._world.changes_since(mark)

    def apply_changes(self, changes: bytes | bytearray | memoryview) -> list[DirtyRegion]:
        """Makes a copy that stands where the sender stood at its mark the same as the sender."""
        return dirty_regions(self._world.apply_changes(bytes(changes)))

    def undo_to(self, mark: Mark) -> list[DirtyRegion]:
        """Puts back the ground of a mark. Undoing to a later one redoes."""
        return dirty_regions(self._world.undo_to(mark))

    @property
    def revision(self) -> int:
        """A hash of the edits so far, and 0 after loading. Give a copy that was loaded from a saved
        file the saver's, so that it can apply later changes."""
        return self._world.revision()

    @revision.setter
    def revision(self, revision: int) -> None:
        self._world.set_revision(revision)

    @property
    def _cells(self) -> tuple[int, int]:
        rows, columns = self.shape
        return rows - 1, columns - 1
