"""Heights, normals and rays on NumPy arrays, through the C interface and ctypes.

Copy this file, and bind more of terrain.h in the same way. It loads the library that
TERRAIN_LIBRARY names, or else the installed one.
"""

import ctypes as c
import ctypes.util
import os
import re

import numpy as np

OK, OUTSIDE, HOLE, NOT_LOADED, CLEAR = range(5)

#: TerrainHit.
HIT = np.dtype([("point", "f8", 3), ("fraction", "f8"), ("triangle", "u8"), ("normal", "f4", 3),
                ("material", "u1"), ("status", "i1"), ("started_inside", "?"), ("reserved", "V9")],
               align=True)

_UNSET = -1
_TYPES = {np.dtype(name): code for code, name in enumerate(["u2", "i2", "f4", "f8"])}


class TerrainError(Exception):
    pass


def _fields(ctype, names):
    return [(name, ctype) for name in names.split()]


class _Input(c.Structure):
    _fields_ = [("data", c.c_void_p), ("type", c.c_int32), ("stride", c.c_size_t)]


class _Output(c.Structure):
    _fields_ = [("data", c.c_void_p), ("stride", c.c_size_t)]


# These two stop short of the C structs. Their `size` tells the library to default the rest.
class _Layout(c.Structure):
    _fields_ = (_fields(c.c_int32, "size columns rows diagonal") + _fields(
        c.c_double, "spacing_x spacing_y origin_x origin_y height_scale height_offset"))


def _choice(words):
    def convert(word):
        if word not in words.split():
            raise ValueError(f"{word!r} is none of: {words}")
        return words.split().index(word)
    return c.c_int32, convert


def _numbers(count, ctype=c.c_double):
    return c.POINTER(ctype), lambda given: (ctype * count)(*np.broadcast_to(given, count).tolist())


# The fields of TerrainLoadOptions in order, each with its type and what makes one of an argument.
_LOAD_OPTIONS = {
    "diagonal": _choice("main anti checker rows"),
    "up": _choice("z y"),
    "raw_type": _choice("u8 u16 u16be i16 f32 i16be f32be"),
    "encoding": _choice("terrain-rgb terrarium"),
    "channel": _choice("r g b a"),
    "flip_rows": (c.c_int32, bool),
    "max_samples": (c.c_uint64, int),
    "spacing": _numbers(2),
    "origin": _numbers(2),
    "height_scale": _numbers(1),
    "height_offset": _numbers(1),
    "height_range": _numbers(2),
    "nodata": _numbers(1),
    "raw_size": _numbers(2, c.c_int32),
    "preset": (c.c_char_p, str.encode),
    "preset_size": _numbers(3),
    "preset_scale": _numbers(3),
    "preset_position": _numbers(3),
    "preset_bounds": _numbers(2),
    "allocator": (c.c_void_p, int),
    "store_floats": (c.c_int64, bool),
    "crs": (c.c_char_p, str.encode),
    "metric": (c.c_int64, bool),
}


class _LoadOptions(c.Structure):
    _fields_ = [("size", c.c_uint32)] + [(name, kind[0]) for name, kind in _LOAD_OPTIONS.items()]


_path = os.environ.get("TERRAIN_LIBRARY") or ctypes.util.find_library("terrain_c")
if _path is None:
    raise ImportError("the terrain_c library is not installed; set TERRAIN_LIBRARY to its path")
_library = c.CDLL(_path)


def _bind(name, result, *arguments):
    function = getattr(_library, "terrain_" + name)
    function.restype, function.argtypes = result, arguments
    return function


_pointer, _size, _status, _misses = c.c_void_p, c.c_size_t, c.c_int32, c.c_int64
_status_message = _bind("status_message", c.c_char_p, _status)
_init_layout = _bind("init_layout", _status, _pointer, _size)
_init_load_options = _bind("init_load_options", _status, _pointer, _size)
_load = _bind("load", _status, c.c_char_p, _pointer, _pointer, _pointer)
_load_holes = _bind("load_holes", _status, _pointer, c.c_char_p, c.c_int32, _pointer)
_load_materials = _bind("load_materials", _status, _pointer, c.c_char_p, c.c_int32, _pointer)
_from_samples = _bind("from_samples", _status, _pointer, c.c_int32, _pointer, _size, _pointer,
                      _pointer, _pointer)
_destroy = _bind("destroy", None, _pointer)
_heights_at = _bind("heights_at", _misses, _pointer, _size, _Input, _Input, _Output, _pointer)
_surfaces_at = _bind("surfaces_at", _misses, _pointer, _size, _Input, _Input, _Output, _Output,
                     _pointer)
_check_slopes = _bind("check_slopes", _status, _pointer, _pointer)
_check_shapes = _bind("check_shapes", _status, _pointer, _pointer)
_raycasts = _bind("raycasts", _misses, _pointer, _size, _Input, _Input, _pointer)


def _initialised(kind, init):
    struct = kind()
    init(c.byref(struct), c.sizeof(struct))
    return struct


def _check(status):
    if status < 0:
        raise TerrainError(_status_message(status).decode())


def _call(function, *arguments):
    """For a function whose last argument is a TerrainError."""
    error = c.create_string_buffer(1024)
    if function(*arguments, error) != OK:
        message = error.value.decode(errors="replace")
        if function in (_load_holes, _load_materials):
            message = message.replace("the argument channel", "mask_channel=")
        raise TerrainError(re.sub(r"TerrainLoadOptions\.(\w+)", r"\1=", message))


def _coordinates(*arrays):
    """Arrays of one shape and type, which is float32 only if all of them are."""
    arrays = np.broadcast_arrays(*arrays)
    dtype = np.float32 if all(array.dtype == np.float32 for array in arrays) else np.float64
    return [np.require(array, dtype, ["C", "A"]) for array in arrays]


def _input(array):
    return _Input(array.ctypes.data, _TYPES[array.dtype], 0)


def _output(array):
    return _Output(array.ctypes.data, 0)


class Terrain:
    """Made by `load` or `from_samples`. Queries release the GIL, so threads can share one."""

    def __init__(self, make, *arguments):
        self._handle = c.c_void_p()
        _call(make, *arguments, c.byref(self._handle))

    def __del__(self, destroy=_destroy):
        destroy(self._handle)

    def __reduce__(self):
        raise TypeError("a Terrain owns its handle, so it cannot be copied or pickled")

    @classmethod
    def load(cls, path, *, holes=None, materials=None, mask_channel=None, **given):
        """Takes the tool's options, as in `height_range=(0, 120)` or `raw_type="u16be"`."""
        options = _initialised(_LoadOptions, _init_load_options)
        for name, value in given.items():
            if name not in _LOAD_OPTIONS:
                raise TypeError(f"load() has no option {name}; it has {', '.join(_LOAD_OPTIONS)}, "
                                "holes, materials, mask_channel")
            if value is not None:
                setattr(options, name, _LOAD_OPTIONS[name][1](value))
        channel = _UNSET if mask_channel is None else _LOAD_OPTIONS["channel"][1](mask_channel)
        loaded = cls(_load, os.fsencode(path), c.byref(options))
        for load_mask, mask in (_load_holes, holes), (_load_materials, materials):
            if mask is not None:
                _call(load_mask, loaded._handle, os.fsencode(mask), channel)
        return loaded

    @classmethod
    def from_samples(cls, samples, *, spacing=(1, 1), origin=(0, 0), height_scale=1):
        """`samples[row, column]`. Types other than uint16 and int16 are stored as float32."""
        samples = np.asarray(samples)
        dtype = samples.dtype if samples.dtype in (np.uint16, np.int16) else np.float32
        samples = np.require(samples, dtype, ["C", "A"])
        layout = _initialised(_Layout, _init_layout)
        layout.rows, layout.columns = samples.shape
        layout.spacing_x, layout.spacing_y = spacing
        layout.origin_x, layout.origin_y = origin
        layout.height_scale = height_scale
        return cls(_from_samples, c.byref(layout), _TYPES[samples.dtype], samples.ctypes.data,
                   samples.size, None)

    def heights_at(self, xs, ys, out=None):
        """The height of each point, or NaN for a miss. `out` saves making a new array."""
        xs, ys = _coordinates(xs, ys)
        heights = np.empty(xs.shape, np.float32) if out is None else out
        if heights.shape != xs.shape or heights.dtype != np.float32 or not heights.flags.carray:
            raise ValueError(f"out must be a writable, contiguous float32 array of shape {xs.shape}")
        _check(_heights_at(self._handle, xs.size, _input(xs), _input(ys), _output(heights), None))
        return heights

    def surfaces_at(self, xs, ys):
        """The same heights, and normals with one more axis."""
        _call(_check_slopes, self._handle)
        xs, ys = _coordinates(xs, ys)
        heights, normals = np.empty(xs.shape, np.float32), np.empty((*xs.shape, 3), np.float32)
        _check(_surfaces_at(self._handle, xs.size, _input(xs), _input(ys), _output(heights),
                            _output(normals), None))
        return heights, normals

    def raycasts(self, origins, deltas):
        """A HIT for each pair of vectors. Its status is OK where the ray met the ground."""
        _call(_check_shapes, self._handle)
        origins, deltas = _coordinates(origins, deltas)
        if origins.shape[-1:] != (3,):
            raise ValueError(f"the last axis must hold x, y and z, but the shape is {origins.shape}")
        hits = np.empty(origins.shape[:-1], HIT)
        _check(_raycasts(self._handle, hits.size, _input(origins), _input(deltas), hits.ctypes.data))
        return hits
