"""Points from other coordinate systems."""

from typing import Any, Unpack

from numpy.typing import ArrayLike

from . import _core
from ._arguments import Batch, Doubles
from ._naming import names_faults
from ._terrain import Terrain


@names_faults()
class Transform:
    """From one coordinate system to another, or to the coordinates that a terrain's queries take.

    A system is a code such as "EPSG:4326", WKT or a PROJ string. In all of them x is the easting or
    the longitude. A point that has no image becomes NaN.
    """

    def __init__(self, source: str, target: str | Terrain) -> None:
        self._ends = source, target
        self._transform = (_core.Transform.onto(target._world, source)
                           if isinstance(target, Terrain)
                           else _core.Transform.between(source, target))

    def __reduce__(self) -> tuple[Any, ...]:
        return Transform, self._ends

    def forward(self, xs: ArrayLike, ys: ArrayLike,
                **batch: Unpack[Batch]) -> tuple[Doubles, Doubles]:
        """The points in the target."""
        return self._transform.apply(xs, ys, False, batch)

    def backward(self, xs: ArrayLike, ys: ArrayLike,
                 **batch: Unpack[Batch]) -> tuple[Doubles, Doubles]:
        """The target's points in the source."""
        return self._transform.apply(xs, ys, True, batch)
