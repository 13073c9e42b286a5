"""A terrain's queries. Arrays of positions broadcast together, and settings are single values."""

import math
from typing import Literal, TypeAlias, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import (UNTURNED, Batch, Bools, Bytes, Floats, PlainBatch, Records,
                         check_not_negative, choice, unmasked)
from ._bodies import BallSettings, CharacterSettings, contact_planes
from ._errors import ArgumentError
from ._naming import MISTAKES, name_the_fault, names_faults
from ._props import Props, set_of

Method: TypeAlias = Literal["triangle", "bilinear", "nearest"]
GroundMode: TypeAlias = Literal["closest", "vertical"]
Frame: TypeAlias = Literal["heading", "body"]

LAYERS = 8
_HEIGHTS = _core.World.heights_at, _core.World.bilinear_heights_at, _core.World.nearest_heights_at
_NO_PLANES = contact_planes(np.empty((0, 3)), (0, 0, 1))
_LARGEST_FLOAT = float(np.finfo(np.float32).max)


def check_layer(layer: int) -> None:
    if layer not in range(LAYERS):
        raise ArgumentError(f"layers are numbered from 0 to {LAYERS - 1}, so {layer} is none")


def _tilts(frame: Frame) -> bool:
    return bool(choice("frame", frame, Frame))


def _fan(deltas: ArrayLike, origins: ArrayLike) -> Floats:
    origins, deltas = unmasked(origins), unmasked(deltas)
    for name, vectors in ("deltas", deltas), ("origins", origins):
        if vectors.ndim > 2 or vectors.shape[-1:] != (3,) or vectors.dtype.kind not in "biuf":
            raise ArgumentError(f"{name} must be numbers of the shape (rays, 3), for all poses, "
                                f"but are {vectors.dtype} of shape {vectors.shape}")
    if origins.size != deltas.size and 3 not in (origins.size, deltas.size):
        raise ArgumentError(f"there are {len(origins)} origins for {len(deltas)} deltas")
    return np.stack(np.broadcast_arrays(origins, deltas), axis=-2)


@names_faults(but=("height_at", "heights_at"))
class Queries:
    """The part of `Terrain` that asks about the ground."""

    _world: _core.World

    # The ground straight above or below.

    def height_at(self, x: float, y: float) -> float:
        """The height of one point, or NaN. In a loop it is quicker than `heights_at`."""
        try:
            return self._world.height_at(x, y)
        except MISTAKES as error:
            name_the_fault(error, Queries.height_at, {"x": x, "y": y})
            raise

    def heights_at(self, xs: ArrayLike, ys: ArrayLike, out: Floats | None = None, *,
                   method: Method = "triangle", fallback: float = math.nan,
                   statuses: Bytes | None = None, threads: int = 1) -> Floats:
        """The height of the ground at each point, or `fallback`. With y up, `ys` are the world's z.

        "triangle" is the surface that every other query meets. "bilinear" and "nearest" read the
        samples as GIS tools do.
        """
        query = _HEIGHTS[0 if method == "triangle" else choice("method", method, Method)]
        options = {"out": out, "statuses": statuses, "threads": threads}
        try:
            return query(self._world, xs, ys, fallback, options)
        except MISTAKES as error:
            name_the_fault(error, Queries.heights_at,
                           {"xs": xs, "ys": ys, "fallback": fallback, **options})
            raise

    def statuses_at(self, xs: ArrayLike, ys: ArrayLike, *, threads: int = 1) -> Bytes:
        """OK where there is ground, and otherwise OUTSIDE, HOLE or NOT_LOADED."""
        statuses = np.empty(np.broadcast_shapes(np.shape(xs), np.shape(ys)), np.uint8)
        self.heights_at(xs, ys, statuses=statuses, threads=threads)
        return statuses[()]

    def surfaces_at(self, xs: ArrayLike, ys: ArrayLike,
                    **batch: Unpack[PlainBatch]) -> tuple[Floats, Floats]:
        """The heights, and the triangles' unit normals along one more axis."""
        return self._world.surfaces_at(xs, ys, batch)

    def slopes_at(self, xs: ArrayLike, ys: ArrayLike, **batch: Unpack[PlainBatch]) -> Floats:
        """Each triangle's angle to the horizontal, in degrees."""
        return self._world.slopes_at(xs, ys, batch)

    def smooth_normals_at(self, xs: ArrayLike, ys: ArrayLike,
                          **batch: Unpack[PlainBatch]) -> Floats:
        """Unit normals that turn continuously from one triangle to the next."""
        return self._world.smooth_normals_at(xs, ys, batch)

    def layers_at(self, layer: int, xs: ArrayLike, ys: ArrayLike,
                  **batch: Unpack[PlainBatch]) -> Floats:
        """The four channels of a layer, blended over each triangle, along one more axis."""
        check_layer(layer)
        return self._world.layers_at(layer, xs, ys, batch)

    def triangles_at(self, xs: ArrayLike, ys: ArrayLike, **batch: Unpack[Batch]) -> Records:
        """The `corners`, `id` and `material` of the triangle at each point."""
        return self._world.triangles_at(xs, ys, batch)

    def triangles_of(self, ids: ArrayLike, **batch: Unpack[Batch]) -> Records:
        """The same for the triangles with these ids."""
        return self._world.triangles_of(ids, batch)

    # The ground nearby.

    def closest_points(self, points: ArrayLike, **batch: Unpack[Batch]) -> Records:
        """The closest `point` of the surface, with its `normal`, `triangle` and `material`, and a
        `distance` that is negative below the ground."""
        return self.ground(points, **batch)

    def ground(self, points: ArrayLike, mode: GroundMode = "closest", *, radius: float = 0,
               max_distance: float = math.inf, **batch: Unpack[Batch]) -> Records:
        """Puts points on the ground, with the fields of `closest_points`.

        With "vertical" and a `radius`, each is the lowest point of a sphere that must not be buried
        in a slope. One that would move farther than `max_distance` is TOO_FAR.
        """
        return self._world.ground(points, bool(choice("mode", mode, GroundMode)), radius,
                                  min(max_distance, _LARGEST_FLOAT), batch)

    def rests_at(self, xs: ArrayLike, ys: ArrayLike, radius: float,
                 **batch: Unpack[Batch]) -> Records:
        """The `height` of the lowest point of a sphere that is lowered onto the ground, with the
        `normal`, `triangle` and `material` of its contact."""
        check_not_negative(radius=radius)
        return self._world.rests_at(xs, ys, radius, batch)

    def overlap_spheres(self, centres: ArrayLike, radius: float, **batch: Unpack[Batch]) -> Records:
        """Each sphere's deepest contact: a `point`, and the `depth` to move along `normal` to leave
        it. The status is CLEAR if it touches nothing."""
        check_not_negative(radius=radius)
        return self._world.overlap_spheres(centres, radius, batch)

    def overlap_capsules(self, a: ArrayLike, b: ArrayLike, radius: float,
                         **batch: Unpack[Batch]) -> Records:
        """The same for capsules whose end spheres have the centres `a` and `b`."""
        check_not_negative(radius=radius)
        return self._world.overlap_capsules(a, b, radius, batch)

    def height_ranges_in(self, areas: ArrayLike, **batch: Unpack[PlainBatch]) -> Floats:
        """(lowest, highest) of the ground in each (min_x, min_y, max_x, max_y)."""
        return self._world.height_ranges_in(areas, batch)

    def triangles_in_box(self, low: ArrayLike, high: ArrayLike) -> Records:
        """The `corners`, `id` and `material` of each triangle whose bounds meet one box."""
        return self._world.triangles_in_box(low, high)

    # Casts.

    def raycasts(self, origins: ArrayLike, deltas: ArrayLike, *, props: Props | None = None,
                 underground: bool = False, **batch: Unpack[Batch]) -> Records:
        """The first ground from each origin to origin + delta.

        A hit has a `fraction` of its delta, a `point`, `normal`, `triangle` and `material`, and
        `started_inside`. With `props` it also has the id of the `prop`, or 0 for the ground. A ray
        that meets nothing is CLEAR. With `underground` it may start beneath the surface, as in a
        cave.
        """
        return self._world.raycasts(origins, deltas, set_of(props), underground, batch)

    def cast_spheres(self, centres: ArrayLike, radius: float, deltas: ArrayLike, *,
                     props: Props | None = None, underground: bool = False,
                     **batch: Unpack[Batch]) -> Records:
        """The first contact of each moving sphere, as for `raycasts`."""
        return self._world.cast_spheres(centres, radius, deltas, set_of(props), underground, batch)

    def cast_capsules(self, a: ArrayLike, b: ArrayLike, radius: float, deltas: ArrayLike, *,
                      props: Props | None = None, underground: bool = False,
                      **batch: Unpack[Batch]) -> Records:
        """The same for capsules whose end spheres have the centres `a` and `b`."""
        return self._world.cast_capsules(a, b, radius, deltas, set_of(props), underground, batch)

    def cast_arcs(self, origins: ArrayLike, velocities: ArrayLike, duration: float, *,
                  gravity: float = 9.81, radius: float = 0, underground: bool = False,
                  **batch: Unpack[Batch]) -> Records:
        """The first contact of points or spheres in flight. `fraction` is of the duration."""
        return self._world.cast_arcs(origins, velocities, duration, gravity, radius, underground,
                                     batch)

    def launches_to(self, origins: ArrayLike, targets: ArrayLike, speed: float, *,
                    gravity: float = 9.81, radius: float = 0, underground: bool = False,
                    **batch: Unpack[Batch]) -> Records:
        """The `low` and the `high` way to each target, or TOO_FAR. Each has a `velocity`, a
        `duration`, and a `path` that is CLEAR if no ground is in the way."""
        check_not_negative(speed=speed, gravity=gravity, radius=radius)
        if speed == 0 or gravity == 0:
            raise ArgumentError("the speed and the gravity must be positive")
        return self._world.launches_to(origins, targets, speed, gravity, radius, underground, batch)

    def lines_of_sight(self, eyes: ArrayLike, targets: ArrayLike, *, props: Props | None = None,
                       underground: bool = False, **batch: Unpack[PlainBatch]) -> Bools:
        """Whether each straight line is known to be clear. Its status is that of a cast: CLEAR, OK
        where it is blocked, or why that is not known."""
        return self._world.lines_of_sight(eyes, targets, set_of(props), underground, batch)

    def ground_along(self, starts: ArrayLike, ends: ArrayLike, **batch: Unpack[Batch]) -> Bytes:
        """What a clear line is worth. Seen from above, each is OUTSIDE if none of it is over the
        map, HOLE or NOT_LOADED if it crosses one, and otherwise OK."""
        return self._world.ground_along(starts, ends, batch)

    # Scans and poses.

    def scan_heights(self, positions: ArrayLike, pattern: ArrayLike,
                     rotations: ArrayLike = UNTURNED, *, frame: Frame = "heading",
                     fallback: float = math.nan, **batch: Unpack[PlainBatch]) -> Floats:
        """The height under each point of one pattern, at each pose, along one more axis.

        The pattern's points are in the body's axes, and rotations are quaternions (x, y, z, w). In
        the frame "heading" the pattern stays level, and in "body" it also pitches and rolls.
        """
        return self._world.scan_heights(positions, rotations, pattern, _tilts(frame), fallback,
                                        batch)

    def scan_rays(self, positions: ArrayLike, deltas: ArrayLike, rotations: ArrayLike = UNTURNED, *,
                  origins: ArrayLike = (0, 0, 0), frame: Frame = "body", underground: bool = False,
                  **batch: Unpack[Batch]) -> Records:
        """The hit of each ray of one fan, at each pose, along one more axis. The fan's `origins`
        and `deltas` are in the body's axes."""
        return self._world.scan_rays(positions, rotations, _fan(deltas, origins), _tilts(frame),
                                     underground, batch)

    def scan_ranges(self, positions: ArrayLike, deltas: ArrayLike, rotations: ArrayLike = UNTURNED,
                    *, origins: ArrayLike = (0, 0, 0), frame: Frame = "body",
                    fallback: float = math.nan, underground: bool = False,
                    **batch: Unpack[PlainBatch]) -> Floats:
        """Only the distance to each of those hits, as a lidar has it. A ray that is CLEAR gives
        `fallback`. One that is INVALID or NOT_LOADED gives NaN."""
        return self._world.scan_ranges(positions, rotations, _fan(deltas, origins), _tilts(frame),
                                       fallback, underground, batch)

    def align_to_ground(self, normals: ArrayLike, headings: ArrayLike | None = None,
                        **batch: Unpack[PlainBatch]) -> Floats:
        """Quaternions (x, y, z, w) that tilt the up axis into each normal, and keep its heading as
        seen from above. Without headings, the smallest such tilts."""
        if headings is None:
            return self._world.smallest_tilts(normals, batch)
        return self._world.tilts(normals, headings, batch)

    def place_feet(self, positions: ArrayLike, soles: ArrayLike, *, max_rise: float = 0.5,
                   max_drop: float = 0.5, max_tilt: float = 45,
                   **batch: Unpack[Batch]) -> tuple[Floats, Records]:
        """How far to lower each pelvis, and the `target` and `normal` of each foot.

        `soles` has the shape (..., feet, 3), and is in the world, as animated on a level floor
        through the position. A foot whose status is not OK stays as it was animated.
        """
        check_not_negative(max_rise=max_rise, max_drop=max_drop, max_tilt=max_tilt)
        if max_tilt > 90:
            raise ArgumentError(f"max_tilt is at most 90 degrees, not {max_tilt}")
        feet = np.shape(soles)[-2] if np.ndim(soles) > 1 else 1
        return self._world.place_feet(positions, soles, feet, max_rise, max_drop, max_tilt, batch)

    def resting_poses(self, xs: ArrayLike, ys: ArrayLike, headings: ArrayLike, contacts: ArrayLike,
                      *, wheel_radius: float = 0, suspension: float = 0,
                      **batch: Unpack[Batch]) -> tuple[Records, Floats]:
        """How a vehicle rests over each point: its `position`, `tilt` and `normal`, and each
        contact's height over the ground. The contacts are offsets from its origin, with the body
        level and turned to its heading."""
        check_not_negative(wheel_radius=wheel_radius, suspension=suspension)
        return self._world.resting_poses(xs, ys, headings, contacts, wheel_radius, suspension,
                                         batch)

    # Characters and balls.

    def place_characters(self, xs: ArrayLike, ys: ArrayLike, *,
                         settings: CharacterSettings = CharacterSettings(),
                         props: Props | None = None, water_level: float | None = None,
                         **batch: Unpack[Batch]) -> Records:
        """CHARACTER states at rest on the ground, or as near as props let them be."""
        return self._world.place_characters(xs, ys, settings._record, set_of(props), water_level,
                                            batch)

    def move_characters(self, states: Records, velocity: ArrayLike, dt: float, *,
                        jump: ArrayLike = False, impulse: ArrayLike = (0, 0, 0),
                        settings: CharacterSettings = CharacterSettings(),
                        props: Props | None = None, water_level: float | None = None,
                        planes: Records = _NO_PLANES, **batch: Unpack[Batch]) -> Records:
        """The states `dt` seconds later. With `out=states` they are stepped in place.

        Each tries to walk at its `velocity`, and an `impulse` knocks it back. All of them meet the
        same `planes`, which `contact_planes` makes. They do not meet each other: see `Crowd`.
        """
        return self._world.move_characters(states, velocity, jump, impulse, dt, settings._record,
                                           planes, set_of(props), water_level, batch)

    def move_balls(self, states: Records, dt: float, *, settings: BallSettings = BallSettings(),
                   props: Props | None = None, **batch: Unpack[Batch]) -> Records:
        """BALL states `dt` seconds later. With `out=states` they are stepped in place."""
        return self._world.move_balls(states, dt, settings._record, set_of(props), batch)
