"""How maps are read, and where their samples stand."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, TypedDict, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arguments import Path, choice, unmasked
from ._errors import ArgumentError, ArgumentTypeError

Diagonal: TypeAlias = Literal["main", "anti", "checker", "rows"]
Up: TypeAlias = Literal["z", "y"]
Units: TypeAlias = Literal["uniform", "degrees", "stretched", "unknown"]
RawType: TypeAlias = Literal["u8", "u16", "u16be", "i16", "f32", "i16be", "f32be"]
Encoding: TypeAlias = Literal["terrain-rgb", "terrarium"]
Channel: TypeAlias = Literal["r", "g", "b", "a"]
Preset: TypeAlias = Literal["jolt", "bullet", "godot", "unity", "mujoco", "raylib", "unreal",
                            "terrain3d"]


class LayoutOptions(TypedDict, total=False):
    """Sample (column, row) stands at origin + (column, row) * spacing, at the height
    height_offset + height_scale * sample. None leaves an option unset."""

    spacing: ArrayLike | None
    origin: ArrayLike | None
    height_scale: float | None
    height_offset: float | None
    diagonal: Diagonal | None
    up: Up | None
    nodata: float | None


class LoadOptions(LayoutOptions, total=False):
    """Each is the tool's option of the same name, and overrides what the file says."""

    height_range: ArrayLike | None
    flip_rows: bool | None
    raw_size: ArrayLike | None
    raw_type: RawType | None
    encoding: Encoding | None
    channel: Channel | None
    preset: Preset | None
    preset_size: ArrayLike | None
    preset_scale: ArrayLike | None
    preset_position: ArrayLike | None
    preset_bounds: ArrayLike | None
    holes: Path | None
    materials: Path | None
    mask_channel: Channel | None
    crs: str | None
    metric: bool | None
    cache_bytes: int | None
    max_samples: int | None
    store_floats: bool | None


_CHOICES = {"diagonal": Diagonal, "up": Up, "raw_type": RawType, "encoding": Encoding,
            "channel": Channel, "mask_channel": Channel, "preset": Preset}
_LENGTHS = {"spacing": 2, "origin": 2, "height_range": 2, "raw_size": 2, "preset_size": 3,
            "preset_scale": 3, "preset_position": 3, "preset_bounds": 2}
_FLAGS = {"flip_rows", "metric", "store_floats"}


def checked(options: Mapping[str, Any], kind: Any = LoadOptions) -> dict[str, Any]:
    """The options that are set, as _core reads them."""
    result: dict[str, Any] = {}
    for name, value in options.items():
        if name not in kind.__annotations__:
            known = ", ".join(kind.__annotations__)
            if name in LoadOptions.__annotations__:
                raise ArgumentTypeError(f"{name}= is an option of Terrain.load, which also takes "
                                        "an array")
            raise ArgumentTypeError(f"there is no option {name}; there are {known}")
        if value is None:
            continue
        if name.startswith("preset_") and options.get("preset") is None:
            raise ArgumentError(f"{name}= needs preset=")
        if name in _CHOICES:
            value = choice(name, value, _CHOICES[name])
        elif name in _FLAGS:
            value = bool(value)
        elif name in _LENGTHS:
            if np.shape(value) not in ((), (_LENGTHS[name],)):
                raise ArgumentError(f"{name} takes {_LENGTHS[name]} numbers, not {value!r}")
            value = np.broadcast_to(unmasked(value), _LENGTHS[name]).tolist()
        result[name] = value
    return result


def stored_samples(given: ArrayLike, options: dict[str, Any]) -> NDArray[Any]:
    """An array in a type that the library stores. It may change `nodata` among checked options."""
    samples = np.ma.asanyarray(given)
    if samples.ndim != 2 or samples.dtype.kind not in "biuf":
        raise ArgumentError("samples must be numbers in rows and columns, but are "
                            f"{samples.dtype} of shape {samples.shape}")
    voids, values = np.ma.getmask(samples), np.asarray(samples.data)
    if values.dtype.kind in "iu" and values.dtype.itemsize == 2:
        values = values.astype(values.dtype.newbyteorder("="), copy=False)
        if not voids.any():
            return values
        limits = np.iinfo(values.dtype)
        ends = limits.min, limits.max
        spare = (end for end in ends if not (samples == end).filled(False).any())
        nodata = options.get("nodata", next(spare, None))
        if nodata is not None and nodata in range(limits.min, limits.max + 1):
            options["nodata"] = nodata
            return np.where(voids, values.dtype.type(nodata), values)
    if "nodata" in options:
        # Compared before they are rounded: the lowest double is a usual mark, and is no float.
        with np.errstate(over="ignore"):
            voids = voids | (values == options.pop("nodata"))
    if voids.any():
        values = np.where(voids, np.float32("nan"), values)
    return values.astype(np.float32, copy=False)


@dataclass(frozen=True)
class Georeference:
    """Where on a planet a map lies. A unit that is not stated has no name."""

    system: str
    """As WKT, or as a code such as "EPSG:4326". Empty if it is not known."""
    system_name: str
    ground_unit: str
    height_unit: str
    metres_per_ground_unit: float
    metres_per_height_unit: float


@dataclass(frozen=True)
class Layout:
    """Where a terrain's samples stand, as `LayoutOptions` describes."""

    columns: int
    rows: int
    spacing: tuple[float, float]
    origin: tuple[float, float]
    height_scale: float
    height_offset: float
    nodata: float | None
    diagonal: Diagonal
    up: Up
    units: Units
    """Decides the queries that are answered: all of them only if it is "uniform"."""
    georeference: Georeference | None


def layout_of(world: _core.World) -> Layout:
    fields = list(world.layout())
    diagonal, up, units, place = fields[-4:]
    fields[-4:] = (get_args(Diagonal)[diagonal], get_args(Up)[up], get_args(Units)[units],
                   place and Georeference(*place))
    return Layout(*fields)
