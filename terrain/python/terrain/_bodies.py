"""The settings and states of characters and balls."""

from dataclasses import asdict, dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import DEFAULTS, Bytes, Records, records

HIT = DEFAULTS["hit"].dtype
"""What a cast in doubles returns."""
CHARACTER = DEFAULTS["character"].dtype
"""The state of a character."""
BALL = DEFAULTS["ball"].dtype
"""The state of a ball."""


@dataclass(frozen=True, kw_only=True)
class CharacterSettings:
    """A kind of character. The defaults suit a person, in metres, seconds and degrees."""

    radius: float = 0.3
    height: float = 1.8
    """From sole to crown, at least twice the radius."""
    max_slope: float = 45
    """The steepest ground that it stands on and walks up."""
    step_height: float = 0.3
    """The highest lip, kerb or stair that it walks up."""
    snap_distance: float = 0.3
    """The deepest drop that it walks down without leaving the ground."""
    gravity: float = 9.81
    jump_speed: float = 4
    air_acceleration: float = 5
    """How fast it can change its velocity off the ground."""
    skid_deceleration: float = 20
    """How fast knockback dies away on the ground."""
    border_is_wall: bool = True
    """Otherwise it can walk over the map's border, and fall."""
    jump_climb: float = 1
    """How much of the climb of a run uphill a jump keeps, up to 1."""
    wade_immersion: float = 0.2
    """The share of its height under water from which it wades."""
    swim_immersion: float = 0.75
    """The share from which it swims."""
    swim_speed_share: float = 0.5
    water_drag: float = 3
    """How fast water brings a swimmer to the velocity that it wants, for each second."""

    @cached_property
    def _record(self) -> Records:
        return records("character_settings", **asdict(self))


@dataclass(frozen=True, kw_only=True)
class BallSettings:
    """A kind of ball. The defaults suit a stone on grass, in metres and seconds."""

    radius: float = 0.1
    gravity: float = 9.81
    restitution: float = 0.4
    """The share of its speed into a surface that it gets back, up to 1."""
    friction: float = 0.6
    rolling_resistance: float = 0.2
    """The rise over the run of the steepest slope that it rests on."""

    @cached_property
    def _record(self) -> Records:
        return records("ball_settings", **asdict(self))


def characters(positions: ArrayLike, velocity: ArrayLike = (0, 0, 0)) -> Records:
    """New CHARACTER states, by their lowest points. A step lifts them out of the ground, or lets
    them fall. `Terrain.place_characters` stands them on it."""
    return records("character", position=positions, velocity=velocity)


def balls(positions: ArrayLike, velocity: ArrayLike = (0, 0, 0),
          spin: ArrayLike = (0, 0, 0)) -> Records:
    """New BALL states, by their centres. A spin is a right-handed axis times radians a second."""
    return records("ball", position=positions, velocity=velocity, spin=spin)


def contact_planes(points: ArrayLike, normals: ArrayLike, velocity: ArrayLike = (0, 0, 0),
                   material: ArrayLike = 0) -> Records:
    """Floors, walls or ceilings from your own collision, for one step of characters."""
    return records("contact_plane", point=points, normal=normals, velocity=velocity,
                   material=material)


def characters_to_bytes(states: Records) -> Bytes:
    """88 bytes for each state, along one more axis, which are the same on every machine."""
    return np.asarray(_core.characters_to_bytes(states))


def characters_from_bytes(rows: ArrayLike) -> Records:
    """The states that gave these rows."""
    return np.asarray(_core.characters_from_bytes(rows))
