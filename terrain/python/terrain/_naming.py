"""Names the argument at fault in a call that has failed. _core knows values, but not names."""

import functools
import inspect
import os
import reprlib
from collections.abc import Callable, Mapping
from types import NoneType, UnionType
from typing import Any, SupportsFloat, SupportsIndex, TypeVar, get_args

import numpy as np

from ._arguments import Path
from ._errors import ArgumentError, ArgumentTypeError

Class = TypeVar("Class", bound=type)

MISTAKES = TypeError, AttributeError, ArgumentError
_ALSO_TAKEN: dict[Any, type] = {float: SupportsFloat, int: SupportsIndex, bool: object}


def _fault_in(value: Any, annotation: Any) -> str | None:
    """What a value should be, if its annotation is simple enough to tell that it is not."""
    if annotation == Path:
        return None if isinstance(value, str | os.PathLike) else "a path"
    kinds = get_args(annotation) if isinstance(annotation, UnionType) else (annotation,)
    if len(kinds) > 2 or not all(isinstance(kind, type) for kind in kinds):
        return "an array" if value is None and NoneType not in get_args(annotation) else None
    is_array = isinstance(value, np.ndarray) and value.ndim > 0
    if not is_array and isinstance(value, tuple(_ALSO_TAKEN.get(kind, kind) for kind in kinds)):
        return None
    return "one " + " or ".join(kind.__name__ for kind in kinds if kind is not NoneType)


def name_the_fault(error: Exception, function: Any, arguments: Mapping[str, Any]) -> None:
    """Raises a clearer error than `error`, if there is one."""
    culprit = vars(error).pop("_culprit", ())
    if isinstance(error, ArgumentError) and not culprit:
        return
    annotations = function.__annotations__
    for name, value in arguments.items():
        if name in annotations and (wanted := _fault_in(value, annotations[name])):
            raise ArgumentTypeError(f"{name} must be {wanted}, not {reprlib.repr(value)}") from None
    if names := [name for name, value in arguments.items() if culprit and value is culprit[0]
                 and annotations.get(name) not in (float, int, bool)]:
        raise type(error)(f"{' or '.join(names)}: {error}") from None
    if "incompatible function arguments" in str(error):
        raise ArgumentTypeError(f"an argument of {function.__qualname__} has the wrong type, or is "
                                "out of range") from None


def _naming(function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def call(*values: Any, **keywords: Any) -> Any:
        try:
            return function(*values, **keywords)
        except MISTAKES as error:
            code = function.__code__
            names = code.co_varnames[:code.co_argcount]
            name_the_fault(error, function, dict(zip(names, values)) | keywords)
            raise
    return call


def names_faults(*, but: tuple[str, ...] = ()) -> Callable[[Class], Class]:
    """Has a class's constructor and public methods call `name_the_fault`. Those in `but` see to
    their own errors, as those must that are too quick to afford a wrapper."""
    def decorate(kind: Class) -> Class:
        for name, member in list(vars(kind).items()):
            if name in but or (name.startswith("_") and name != "__init__"):
                continue
            if isinstance(member, classmethod):
                setattr(kind, name, classmethod(_naming(member.__func__)))
            elif inspect.isfunction(member):
                setattr(kind, name, _naming(member))
        return kind
    return decorate
