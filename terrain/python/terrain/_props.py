"""Boxes, cylinders and spheres that stand on a terrain."""

import threading
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arguments import DEFAULTS, UNTURNED, Batch, Ids, Records, check_not_negative, records
from ._core import PropShape
from ._naming import names_faults

if TYPE_CHECKING:
    from ._terrain import Terrain

PROP = DEFAULTS["prop"].dtype
"""A prop, as `Props` returns it."""

_INDEX_BITS = 0xFFFFFFFF


@names_faults()
class Props:
    """Obstacles on one terrain, for characters, balls, casts and routes.

    Each prop has an id, which is never 0 and never names another. A change is made whole or not at
    all, and repairs the walkable ground that was built with these props.
    """

    def __init__(self, land: "Terrain") -> None:
        self.land = land
        self._set = _core.PropSet(land._world)
        self._updating = threading.Lock()

    def __len__(self) -> int:
        return self._set.size()

    def __repr__(self) -> str:
        return f"<terrain.Props: {len(self)} props>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Props, (self.land,), self._set.state()

    def __setstate__(self, state: tuple[Ids, Records, Ids]) -> None:
        ids, props, removed = state
        every = np.concatenate([ids, removed])
        self._set.reserve_ids(every[np.argsort(every & _INDEX_BITS)])
        self._set.replace(ids, props)
        self._set.remove(removed)

    def add(self, props: Records) -> Ids:
        """Adds PROP records, and returns their ids."""
        return self._set.add(props).reshape(np.shape(props))[()]

    def add_boxes(self, centres: ArrayLike, half_extents: ArrayLike,
                  rotations: ArrayLike = UNTURNED, *, velocity: ArrayLike = (0, 0, 0),
                  material: ArrayLike = 0) -> Ids:
        """Adds boxes, turned by quaternions (x, y, z, w), and returns their ids.

        A step of a character sees a prop move at its `velocity`. Call `update` to really move it.
        """
        return self.add(records("prop", shape=PropShape.BOX, centre=centres, rotation=rotations,
                                half_extents=half_extents, velocity=velocity, material=material))

    def add_cylinders(self, centres: ArrayLike, radius: ArrayLike, half_height: ArrayLike, *,
                      velocity: ArrayLike = (0, 0, 0), material: ArrayLike = 0) -> Ids:
        """Adds upright cylinders, and returns their ids."""
        return self.add(records("prop", shape=PropShape.CYLINDER, centre=centres, radius=radius,
                                half_height=half_height, velocity=velocity, material=material))

    def add_spheres(self, centres: ArrayLike, radius: ArrayLike, *, velocity: ArrayLike = (0, 0, 0),
                    material: ArrayLike = 0) -> Ids:
        """Adds spheres, and returns their ids."""
        return self.add(records("prop", shape=PropShape.SPHERE, centre=centres, radius=radius,
                                velocity=velocity, material=material))

    def get(self, ids: ArrayLike) -> Records:
        """A copy of the PROP with each id."""
        return self._set.find(ids).reshape(np.shape(ids))[()]

    def update(self, ids: ArrayLike, **fields: ArrayLike) -> None:
        """Changes fields of PROP, as in `update(ids, centre=centres)`. The ids stay."""
        changed = records("prop", **fields)
        with self._updating:
            props = self._set.find(ids).reshape(np.shape(ids))
            for name in fields:
                props[name] = changed[name]
            self._set.replace(ids, props)

    def remove(self, ids: ArrayLike) -> None:
        """Removes props."""
        self._set.remove(ids)

    def ids(self, low: ArrayLike = (-np.inf,) * 3, high: ArrayLike = (np.inf,) * 3) -> Ids:
        """The ids of the props whose bounds meet a box: by default, of all."""
        return self._set.in_box(low, high)

    def distances_to_points(self, ids: ArrayLike, points: ArrayLike,
                            **batch: Unpack[Batch]) -> Records:
        """`distance`, negative inside the prop, with its nearest `point` and the `normal` there."""
        return self._set.distances_to_points(ids, points, batch)

    def distances_to_capsules(self, ids: ArrayLike, soles: ArrayLike, radius: float, height: float,
                              **batch: Unpack[Batch]) -> Records:
        """The same for upright capsules, given by their lowest points."""
        check_not_negative(radius=radius, height=height)
        return self._set.distances_to_capsules(ids, soles, radius, height, batch)

    def rests_on(self, ids: ArrayLike, xs: ArrayLike, ys: ArrayLike, radius: float,
                 **batch: Unpack[Batch]) -> Records:
        """The `height`, `point` and `normal` at which a sphere that is lowered onto a prop stops.
        The status is CLEAR if it passes by."""
        check_not_negative(radius=radius)
        return self._set.rests_on(ids, xs, ys, radius, batch)


def set_of(props: Props | None) -> _core.PropSet | None:
    return None if props is None else props._set
