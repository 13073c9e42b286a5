"""Walkable ground, routes, flow fields and crowds."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import (DEFAULTS, Batch, Bools, Bytes, Doubles, Floats, Ids, PlainBatch, Records,
                         records, unmasked)
from ._bodies import CHARACTER, CharacterSettings
from ._core import RouteEnd, Status
from ._errors import ArgumentError
from ._naming import names_faults
from ._props import Props, set_of
from ._terrain import Terrain

MEMBER = DEFAULTS["member"].dtype
"""The orders of a member of a crowd, and how it is getting on."""

_NO_GOAL = (math.nan,) * 3


@dataclass(frozen=True, eq=False)
class Route:
    """A way for a character to walk. It is true if it leads to the goal."""

    status: Status
    at_fault: RouteEnd
    """The end that the status is about, if any."""
    length: float
    """Seen from above. NaN if there are no waypoints."""
    cost: float
    waypoints: Records
    """Each has a `position`, and `is_drop` if the way to it leads off a ledge."""

    def __bool__(self) -> bool:
        return self.status == Status.OK

    @property
    def points(self) -> Doubles:
        """The waypoints' positions, from the start to the goal."""
        return self.waypoints["position"]


@names_faults()
class WalkableGround:
    """The ground that one kind of character can walk. It follows each change of terrain and props.

    A position is a character's lowest point, and its height only chooses among the floors that
    props make. `material_costs` is the cost of a unit of length on each material, by its id: from
    0.01 to 100, or infinity to keep off it. `max_drop` is the highest ledge to walk off.
    """

    def __init__(self, land: Terrain, settings: CharacterSettings = CharacterSettings(), *,
                 props: Props | None = None, water_level: float | None = None,
                 max_water_depth: float | None = None, material_costs: ArrayLike = (),
                 max_drop: float = 0) -> None:
        self.land, self.settings, self.props = land, settings, props
        self._options: dict[str, Any] = {
            "water_level": water_level, "max_water_depth": max_water_depth,
            "material_costs": unmasked(material_costs).copy(), "max_drop": max_drop}
        self._ground = _core.Ground.build(land._world, settings._record, set_of(props),
                                          **self._options)

    def __getstate__(self) -> tuple[Any, ...]:
        return self.land, self.settings, self.props, self._options

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        land, settings, props, options = state
        WalkableGround.__init__(self, land, settings, props=props, **options)

    @property
    def revision(self) -> int:
        """Grows with each change of the walkable ground. A route from before may be blocked now."""
        return self._ground.revision()

    def standing_places(self, positions: ArrayLike, **batch: Unpack[PlainBatch]) -> Doubles:
        """Where the character stands at each position."""
        return self._ground.standing_places(positions, batch)

    def nearest_standing_places(self, positions: ArrayLike, max_distance: float,
                                **batch: Unpack[PlainBatch]) -> Doubles:
        """The same where it can stand, and otherwise the nearest open ground, or TOO_FAR."""
        if not max_distance >= 0:
            raise ArgumentError(f"max_distance must not be negative or NaN, but is {max_distance}")
        return self._ground.nearest_standing_places(positions, max_distance, batch)

    def is_open(self, positions: ArrayLike, **batch: Unpack[Batch]) -> Bools:
        """Whether each position is a little more than a radius from all that is not walkable."""
        return self._ground.is_open(positions, batch)

    def check_straight_ways(self, starts: ArrayLike, goals: ArrayLike,
                            **batch: Unpack[Batch]) -> Bytes:
        """OK where it can walk straight there and back, and otherwise OBSTRUCTED or another
        miss."""
        return self._ground.check_straight_ways(starts, goals, batch)

    def check_reach(self, starts: ArrayLike, goals: ArrayLike, **batch: Unpack[Batch]) -> Bytes:
        """OK where there is a route, and otherwise UNREACHABLE or another miss, without a
        search."""
        return self._ground.check_reach(starts, goals, batch)

    def route(self, start: ArrayLike, goal: ArrayLike, *, or_nearest: bool = False) -> Route:
        """A route between two positions. With `or_nearest`, one that cannot reach the goal leads as
        near as it can."""
        routes = self.routes(start, goal, or_nearest=or_nearest)
        if len(routes) != 1:
            raise TypeError("route takes one start and one goal, and routes takes many")
        return routes[0]

    def routes(self, starts: ArrayLike, goals: ArrayLike, *, or_nearest: bool = False,
               threads: int = 1) -> list[Route]:
        """The same for each pair, in the order of their flattened broadcast."""
        found, waypoints = self._ground.routes(starts, goals, or_nearest, {"threads": threads})
        return [Route(Status(status), RouteEnd(at_fault), length, cost,
                      waypoints[first:first + count])
                for length, cost, first, count, status, at_fault in found.ravel().tolist()]

    def follow(self, route: Route, states: Records, ahead: ArrayLike, speed: float, dt: float,
               **batch: Unpack[Batch]) -> tuple[Floats, Ids]:
        """The velocities that take characters along a route for one step, and their new `ahead`.

        That is the index of the waypoint ahead of each. It starts as 0, and is the number of
        waypoints once the character has arrived.
        """
        return self._ground.follow(route.waypoints, states, ahead, speed, dt, batch)


@names_faults()
class FlowField:
    """The way to one goal from wherever it costs at most `max_cost`.

    It is built again when it is next used after the ground has changed. A goal where the character
    cannot stand is refused.
    """

    def __init__(self, ground: WalkableGround, goal: ArrayLike, max_cost: float = math.inf) -> None:
        self.__setstate__((ground, unmasked(goal).copy(), max_cost))
        self.steps_at(self._goal)  # Builds it, or refuses.

    def __getstate__(self) -> tuple[Any, ...]:
        return self.ground, self._goal, self._max_cost

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.ground: WalkableGround = state[0]
        self._goal, self._max_cost = state[1:]
        self._flow = _core.Flow(self.ground._ground, self._goal, self._max_cost)

    def steps_at(self, positions: ArrayLike, **batch: Unpack[Batch]) -> Records:
        """A level unit `direction` from each position, a `target` to which the straight way is
        free, whether that `is_drop`, and roughly the `cost` of the rest of the way."""
        return self._flow.steps_at(positions, batch)


@names_faults()
class Crowd:
    """Characters that find their own ways, keep apart and take turns.

    `states` holds a CHARACTER for each, and `members` a MEMBER. Both are changed in place by a
    step, and you may change them between steps. A member's orders are its `goal` (NaN for none),
    `speed` and `or_nearest`, or a `field`: an index into `fields`, which takes the goal's place, or
    -1. It reports an `activity`, a `status` and the end `at_fault`.

    `spacing` is the room that members leave, in radii, and `patience` the seconds after which one
    squeezes through others that cannot make way.
    """

    def __init__(self, ground: WalkableGround, *, fields: Iterable[FlowField] = (),
                 spacing: float = 0.5, patience: float = 3, routes_per_step: int = 32) -> None:
        self.ground = ground
        self.fields = list(fields)
        self.states: Records = np.zeros(0, CHARACTER)
        self.members: Records = np.zeros(0, MEMBER)
        self._settings = spacing, patience, routes_per_step
        self._reserve(1)

    def __len__(self) -> int:
        return len(self.states)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_steering": None, "revision": self.ground.revision}

    def __setstate__(self, state: dict[str, Any]) -> None:
        revision = state.pop("revision")
        vars(self).update(state)
        self.states, self.members = self.states.copy(), self.members.copy()
        _core.renumber_revisions(self.members, revision, self.ground.revision)
        self._reserve(self._capacity)

    def add(self, states: Records, goal: ArrayLike = _NO_GOAL, *, speed: ArrayLike = 3,
            field: ArrayLike = -1, or_nearest: ArrayLike = False) -> None:
        """Appends characters with their orders. `states` and `members` are then new arrays."""
        orders = records("member", goal=goal, speed=speed, field=field, or_nearest=or_nearest)
        members = np.broadcast_to(orders, np.shape(states))
        self.states = np.concatenate([self.states, unmasked(states).ravel()], dtype=CHARACTER)
        self.members = np.concatenate([self.members, members.ravel()], dtype=MEMBER)

    def remove(self, which: Any) -> None:
        """Removes members by index or by mask. `states` and `members` are then new arrays."""
        self.states, self.members = np.delete(self.states, which), np.delete(self.members, which)

    def step(self, dt: float) -> int:
        """Steers and moves everyone for a `dt` from 0 to 1. Returns how many are lost."""
        flows = self._prepare()
        return self._steering.step(self.states, self.members, flows, dt)

    def steer(self, dt: float) -> Floats:
        """Only returns each one's velocity, for your own call of `Terrain.move_characters`."""
        flows = self._prepare()
        return self._steering.steer(self.states, self.members, flows, dt)

    def _prepare(self) -> list[_core.Flow]:
        if len(self) > self._capacity:
            self._reserve(max(len(self), min(2 * self._capacity, 1 << 24)))
        return [field._flow for field in self.fields]

    def _reserve(self, capacity: int) -> None:
        self._steering = _core.Steering.make(self.ground._ground, capacity, *self._settings)
        self._capacity = capacity
