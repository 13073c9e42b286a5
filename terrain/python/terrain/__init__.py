"""Exact, fast queries on heightmaps, over NumPy arrays.

    land = terrain.Terrain.load("island.png", height_range=(0, 120))
    heights = land.heights_at(xs, ys)
    hits = land.raycasts(origins, deltas)

A miss is NaN, with a `Status` that tells why. A refusal raises `TerrainError`.
"""

from . import _core
from ._bodies import (BALL, CHARACTER, HIT, BallSettings, CharacterSettings, balls, characters,
                      characters_from_bytes, characters_to_bytes, contact_planes)
from ._core import (Activity, BallPhase, Hole, Mark, PropShape, RouteEnd, Stance, Status,
                    cap_simd_target, simd_target)
from ._edits import Brush
from ._errors import ArgumentError, FileError, TerrainError
from ._grids import DirtyRegion, Grid, Window
from ._navigation import MEMBER, Crowd, FlowField, Route, WalkableGround
from ._options import Georeference, Layout, LayoutOptions, LoadOptions
from ._props import PROP, Props
from ._terrain import Mesh, StreamingStatus, Terrain, bake
from ._transform import Transform
from ._visibility import Visibility

__version__ = _core.VERSION

# The statuses of heights and casts.
OK = Status.OK
OUTSIDE = Status.OUTSIDE
HOLE = Status.HOLE
NOT_LOADED = Status.NOT_LOADED
CLEAR = Status.CLEAR
INVALID = Status.INVALID

__all__ = [
    "BALL", "CHARACTER", "CLEAR", "HIT", "HOLE", "INVALID", "MEMBER", "NOT_LOADED", "OK", "OUTSIDE",
    "PROP", "Activity", "ArgumentError", "BallPhase", "BallSettings", "Brush", "CharacterSettings",
    "Crowd", "DirtyRegion", "FileError", "FlowField", "Georeference", "Grid", "Hole", "Layout",
    "LayoutOptions", "LoadOptions", "Mark", "Mesh", "PropShape", "Props", "Route", "RouteEnd",
    "Stance", "Status", "StreamingStatus", "Terrain", "TerrainError", "Transform", "Visibility",
    "WalkableGround", "Window", "bake", "balls", "cap_simd_target", "characters",
    "characters_from_bytes", "characters_to_bytes", "contact_planes", "simd_target",
]
