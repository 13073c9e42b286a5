"""Making, loading and saving terrains."""

import os
import pathlib
import tempfile
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, Self, TypeAlias, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import Doubles, Floats, Path, choice
from ._edits import Edits
from ._errors import ArgumentError, ArgumentTypeError
from ._grids import Grid, window_within
from ._naming import names_faults
from ._options import (Layout, LayoutOptions, LoadOptions, RawType, checked, layout_of,
                       stored_samples)
from ._queries import Queries
from ._visibility import Views

MeshSuffix: TypeAlias = Literal[".obj", ".ply", ".glb"]
FirstRow: TypeAlias = Literal["north", "south"]

_TILE_CELLS = 1024
_RAW_TYPES = {"uint8": "u8", "uint16": "u16", "int16": "i16", "float32": "f32"}


def _terrain_file(path: Path) -> Path:
    """Saving to the name that a map was loaded from would replace it with another format."""
    if isinstance(path, str | os.PathLike) and pathlib.Path(path).suffix.lower() != ".terrain":
        raise ArgumentError(f"{path}: this writes a .terrain file; name it .terrain")
    return path


class Mesh(NamedTuple):
    """Vertices, and the three of each triangle, counter-clockwise seen from above."""

    positions: Doubles
    normals: Floats
    triangles: NDArray[np.uint32]


class StreamingStatus(NamedTuple):
    """How many of the wanted tiles are not there."""

    pending: int
    over_budget: int
    failed: int


@names_faults(but=("__init__",))
class Terrain(Queries, Views, Edits):
    """One exact surface of triangles. `load`, `from_samples`, `from_bytes` and `open` make one.

    A query broadcasts its arrays of positions, in which a vector is the last axis. A miss is NaN,
    with a `Status` that tells why, and a refusal raises `TerrainError`. Any threads may query and
    edit one terrain: each call sees it before an edit or after it.
    """

    def __init__(self, world: _core.World) -> None:
        if not isinstance(world, _core.World):
            raise TypeError("make a Terrain with Terrain.load or Terrain.from_samples")
        self._world = world

    @classmethod
    def load(cls, source: Path | NDArray[Any] | Grid, *, first_row: FirstRow | None = None,
             **options: Unpack[LoadOptions]) -> Self:
        """Reads a picture, a RAW file, any raster that GDAL reads, or a .terrain file.

        The options are the tool's, as in `height_range=(0, 120)`. An array is read as a RAW file of
        its values would be. With `crs` it needs `first_row`: "north" as rasterio gives it, or
        "south" as `heights` does. Either way `origin` is the south-western sample, where rasterio's
        is the north-western corner.
        """
        settings = checked(options)
        if isinstance(source, Grid):
            source, first_row = np.asarray(source), first_row or "south"
        if not isinstance(source, np.ndarray):
            if not isinstance(source, str | bytes | os.PathLike):
                raise ArgumentTypeError("source must be a path or a NumPy array, not "
                                        + type(source).__name__)
            if first_row is not None:
                raise ArgumentError("first_row= is for arrays; flip_rows= mirrors a file")
            return cls(_core.load(os.fsdecode(source), settings))
        # The library takes a file's first row for the northern one only if it has a system.
        if first_row is not None:
            choice("first_row", first_row, FirstRow)
            if (first_row == "north") != ("crs" in settings):
                source = source[::-1]
        elif "crs" in settings:
            raise ArgumentError('an array with crs= needs first_row="north", as rasterio gives it, '
                                'or first_row="south", as Terrain.heights does')
        is_bytes = source.dtype == np.uint8 and source.ndim == 2 and not np.ma.is_masked(source)
        samples = np.ascontiguousarray(source if is_bytes else stored_samples(source, settings))
        if "height_range" in settings and source.dtype.kind != "f" and samples.dtype.kind == "f":
            raise ArgumentError(f"this array of {source.dtype} is stored as floats, which "
                                "height_range= would take to be from 0 to 1; give height_scale=")
        settings["raw_size"] = samples.shape[::-1]
        settings["raw_type"] = choice("raw_type", _RAW_TYPES[samples.dtype.name], RawType)
        return cls(_core.load_bytes(samples.view(np.uint8), "the array", settings))

    @classmethod
    def from_bytes(cls, data: bytes | bytearray | memoryview, name: str = "",
                   **options: Unpack[LoadOptions]) -> Self:
        """Reads a file's contents. `name` stands in messages, and is how RAW and SRTM are known."""
        return cls(_core.load_bytes(np.frombuffer(data, np.uint8), name, checked(options)))

    @classmethod
    def from_samples(cls, samples: ArrayLike, **options: Unpack[LayoutOptions]) -> Self:
        """Copies `samples[row, column]`, with row 0 at the origin. NaN and masked values are voids.

        uint16 and int16 are stored as they are, and other types as float32.
        """
        settings = checked(options, LayoutOptions)
        stored = stored_samples(samples, settings)
        return cls(getattr(_core, f"from_{stored.dtype.name}")(stored, *stored.shape, settings))

    @classmethod
    def open(cls, path: Path, *, radius: float = 512, memory_budget: int = 256 << 20,
             tile_cells: int = _TILE_CELLS, **options: Unpack[LoadOptions]) -> Self:
        """Opens a map of any size, whose ground is NOT_LOADED until `stream` brings it in.

        `tile_cells` is for maps other than .terrain files, which have their own tiles.
        """
        return cls(_core.open(path, checked(options), radius, memory_budget, tile_cells))

    def stream(self, positions: ArrayLike, *, wait: bool = True) -> StreamingStatus:
        """Loads the tiles within the radius of these positions, and drops others as their room is
        needed. Edits are kept. Without `wait`, tiles arrive over the following calls."""
        return StreamingStatus(*self._world.stream(positions, wait))

    def save(self, path: Path, *, tile_cells: int = _TILE_CELLS,
             uncompressed: bool = False) -> None:
        """Writes a .terrain file, with all edits. The path holds the earlier file or the new one,
        whatever happens."""
        self._world.save(_terrain_file(path), tile_cells, uncompressed)

    def mesh(self, cells: tuple[int, int, int, int] | None = None) -> Mesh:
        """The triangles of a `Window` of cells: by default, of all."""
        positions, normals, indices = self._world.mesh(window_within(cells, self._cells))
        return Mesh(positions, normals, indices.reshape(-1, 3))

    def save_mesh(self, path: Path, cells: tuple[int, int, int, int] | None = None) -> None:
        """Writes that mesh as .obj, .ply or .glb."""
        kind = choice("a mesh's suffix", pathlib.Path(path).suffix.lower(), MeshSuffix)
        self._world.save_mesh(path, kind, window_within(cells, self._cells))

    @property
    def layout(self) -> Layout:
        """Where the samples stand, and in what units."""
        return layout_of(self._world)

    @property
    def extent(self) -> tuple[float, ...]:
        """(min_x, min_y, max_x, max_y), from the first sample to the last."""
        return tuple(self._world.extent())

    @property
    def height_range(self) -> tuple[float, ...]:
        """The lowest and highest sample. NaN if all are void, or a tile is not loaded."""
        return tuple(self._world.height_range())

    @property
    def nbytes(self) -> int:
        """The memory that the ground takes."""
        return self._world.memory_bytes()

    def __repr__(self) -> str:
        layout = self.layout
        return (f"<terrain.Terrain: {layout.columns}x{layout.rows} samples, "
                f"spacing {layout.spacing}, origin {layout.origin}, {layout.up} up>")

    def copy(self) -> Self:
        """A terrain with its own ground. Marks stay behind."""
        self._refuse_if_streamed()
        return type(self)(self._world.clone())

    __copy__ = copy

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self.copy()

    def __getstate__(self) -> tuple[bytes, int]:
        self._refuse_if_streamed()
        with tempfile.TemporaryDirectory() as folder:
            path = pathlib.Path(folder, "pickled.terrain")
            revision = self._world.save(path, _TILE_CELLS, True)
            return path.read_bytes(), revision

    def __setstate__(self, state: tuple[bytes, int]) -> None:
        self._world = Terrain.from_bytes(state[0], "the pickle", max_samples=2**62)._world
        self.revision = state[1]

    def _refuse_if_streamed(self) -> None:
        if self._world.is_streamed():
            raise TypeError("a streamed terrain cannot be copied or pickled; save it and open that")


def bake(maps: Path | Iterable[Path], output: Path, *, tile_cells: int | None = None,
         memory_budget: int | None = None, shared_edges: bool | None = None,
         flip_name_y: bool = False, seam_tolerance: float = 0, uncompressed: bool = False,
         **options: Unpack[LoadOptions]) -> list[str]:
    """Stitches maps of any size into one .terrain file, as the tool's `bake` does.

    Returns a line for each seam at which they differ, within `seam_tolerance`.
    """
    settings = {"tile_cells": tile_cells, "memory_budget": memory_budget,
                "shared_edges": shared_edges, "flip_name_y": bool(flip_name_y),
                "seam_tolerance": seam_tolerance, "uncompressed": bool(uncompressed)}
    return _core.bake([maps] if isinstance(maps, str | os.PathLike) else list(maps),
                      _terrain_file(output), checked(options),
                      {name: value for name, value in settings.items() if value is not None})
