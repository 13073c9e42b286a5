"""A million heights from Python, beside C++ and SciPy. scripts/bench --c runs this."""

import ctypes as c
import sys
import time

import numpy as np
from scipy.ndimage import map_coordinates

from terrain import Terrain

POINTS = 1_000_000
ROUNDS = 15
SECONDS_PER_TURN = 0.04

cpp = c.CDLL(sys.argv[1])
cpp.make_map.restype = cpp.time_floats.restype = cpp.time_doubles.restype = c.c_double


def pointer(array):
    return c.c_void_p(array.ctypes.data)


def timed(function, *arguments, **options):
    start = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - start


def compare(size, dtype):
    samples = np.empty((size, size), np.uint16)
    scale = cpp.make_map(size, pointer(samples))
    ground = Terrain.from_samples(samples, height_scale=scale)
    ys, xs = points = np.random.default_rng(1).uniform(0, size - 1, (2, POINTS)).astype(dtype)
    out = np.empty(POINTS, np.float32)
    cpp_batch = cpp.time_floats if dtype == "float32" else cpp.time_doubles

    contestants = {
        "Python": lambda: timed(ground.heights_at, xs, ys, out=out),
        "C++": lambda: cpp_batch(pointer(xs), pointer(ys), pointer(out), c.c_size_t(POINTS)),
        # Its fastest linear form: the samples as they are, with no filter.
        "SciPy": lambda: timed(map_coordinates, samples, points, out, order=1, prefilter=False),
    }
    best, heights = dict.fromkeys(contestants, np.inf), {}
    for _ in range(ROUNDS):
        for name, run in contestants.items():
            out.fill(np.nan)
            deadline = time.perf_counter() + SECONDS_PER_TURN
            while time.perf_counter() < deadline:
                best[name] = min(best[name], run() * 1e9 / POINTS)
            heights[name] = out.copy()

    np.testing.assert_array_equal(heights["Python"], heights["C++"])
    # SciPy blends four samples where we take a triangle's three, so the two are only close.
    assert np.abs(heights["Python"] - heights["SciPy"] * scale).mean() < 0.05
    print(f"| {size}², {dtype} | {best['Python']:.2f} ns | {best['C++']:.2f} ns "
          f"| {best['Python'] / best['C++']:.2f}× | {best['SciPy']:.1f} ns "
          f"| {best['SciPy'] / best['Python']:.1f}× |")


print("| Map, points | Python | C++ | Time ratio (target 1.1×) | SciPy | Speed-up (target 15×) |")
print("| --- | ---: | ---: | ---: | ---: | ---: |")
for map_size in (257, 1025, 4097):
    for point_type in ("float32", "float64"):
        compare(map_size, point_type)
