"""The Python package beside C++ and SciPy. scripts/bench --python runs this."""

import argparse
import ctypes as c
import time
import timeit
from functools import partial

import numpy as np
from numpy.testing import assert_array_equal
from scipy.ndimage import map_coordinates

from terrain import Terrain

ROUNDS = 7
SECONDS_PER_TURN = 0.02


def run_cpp(name, *arguments):
    function = getattr(cpp, name)
    function.restype = c.c_double
    return function(*(c.c_size_t(one) if isinstance(one, int) else c.c_void_p(one.ctypes.data)
                      for one in arguments))


def timed(function, *arguments, **options):
    start = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - start


def race(contestants, out, start):
    """The best nanoseconds of each for an element of `out`, and what each left in it."""
    best, results = dict.fromkeys(contestants, np.inf), {}
    for _ in range(ROUNDS):
        for name, run in contestants.items():
            deadline = time.perf_counter() + SECONDS_PER_TURN
            while time.perf_counter() < deadline:
                out[...] = start
                best[name] = min(best[name], run() * 1e9 / out.size)
            results[name] = out.copy()
    for field in out.dtype.names or [...]:
        assert_array_equal(results["Python"][field], results["C++"][field])
    return best, results


def print_row(work, best):
    scipy = "|"
    if "SciPy" in best:
        scipy = f"{best['SciPy']:.1f} | {best['SciPy'] / best['Python']:.1f}×"
    print(f"| {work} | {best['Python']:.2f} | {best['C++']:.2f} "
          f"| {best['Python'] / best['C++']:.2f}× | {scipy} |", flush=True)


def make_map(size):
    samples = np.empty((size, size), np.uint16)
    scale = run_cpp("make_map", size, samples)
    return samples, Terrain.from_samples(samples, height_scale=scale)


def compare_heights(samples, land, count, dtype, order="C"):
    points = np.random.default_rng(1).uniform(0, len(samples) - 1, (2, count)).astype(dtype, order)
    ys, xs = points
    out = np.empty(count, np.float32)
    best, heights = race({
        "Python": partial(timed, land.heights_at, xs, ys, out),
        "C++": partial(run_cpp, f"time_{dtype}", count, xs, ys, out, xs.strides[0]),
        # Its fastest linear form: the samples as they are, with no filter.
        "SciPy": partial(timed, map_coordinates, samples, points, out, order=1, prefilter=False),
    }, out, np.nan)
    # SciPy blends four samples where we take a triangle's three, so the two are only close.
    assert np.abs(heights["Python"] - heights["SciPy"] * land.layout.height_scale).mean() < 0.05
    print_row(f"{count:,} heights, {len(samples)}², `{dtype}`" + ", interleaved" * (order == "F"),
              best)


def heights():
    for size in 257, 1025, 4097:
        scene = make_map(size)
        for dtype in "float32", "float64":
            compare_heights(*scene, 1_000_000, dtype)


def sizes():
    scene = make_map(1025)
    for count in 100, 1000, 10_000, 100_000, 10_000_000:
        compare_heights(*scene, count, "float32")
    compare_heights(*scene, 1_000_000, "float32", "F")


def shapes():
    _, land = make_map(1025)
    count = 4096
    random = np.random.default_rng(1)
    xs, ys = random.uniform(100, 900, (2, count))
    points = np.column_stack([xs, ys, land.heights_at(xs, ys) + 1])
    deltas = random.uniform(-1, 1, (count, 3)) * (100, 100, 10)
    velocities = (deltas / 30).astype(np.float32)
    hits, found = land.raycasts(points, deltas), land.closest_points(points)
    placed = land.place_characters(xs, ys)
    states = placed.copy()
    for work, out, start, python, native in [
        ("rays", hits, 0, partial(land.raycasts, points, deltas),
         ("time_rays", count, points, deltas)),
        ("closest points", found, 0, partial(land.closest_points, points),
         ("time_closest", count, points)),
        ("character steps", states, placed,
         partial(land.move_characters, states, velocities, 1 / 60),
         ("time_characters", count, velocities)),
    ]:
        print_row(f"{count:,} {work}", race({"Python": partial(timed, python, out=out),
                                             "C++": partial(run_cpp, *native, out)}, out, start)[0])


def calls():
    samples, land = make_map(1025)
    row = np.linspace(0, 1024, 1000)
    whole = np.random.default_rng(1).integers(0, 1024, (2, 1_000_000))
    floats = whole.astype(np.float32)
    names = {**globals(), **locals()}
    print("\n| Call | µs |\n| --- | ---: |")
    for call in ("land.height_at(9.5, 7.5)", "land.heights_at(9.5, 7.5)",
                 "land.raycasts((9, 7, 500), (1, 1, -500))",
                 "map_coordinates(samples, [[7.5], [9.5]], order=1, prefilter=False)",
                 "land.heights_at(*floats)", "land.heights_at(*floats, threads=2)",
                 "land.heights_at(*floats[:, ::-1])", "land.heights_at(*whole)",
                 "land.heights_at(row, row[:, None])"):
        timer = timeit.Timer(call, globals=names)
        number = int(SECONDS_PER_TURN / min(timer.repeat(3, 1))) + 1
        print(f"| `{call}` | {min(timer.repeat(ROUNDS, number)) / number * 1e6:,.2f} |", flush=True)


PARTS = {part.__name__: part for part in (heights, sizes, shapes, calls)}
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("module", help="the library that cpp_batches.cpp makes")
parser.add_argument("parts", nargs="*", choices=PARTS)
given = parser.parse_args()
cpp = c.CDLL(given.module)
print("| Work | Python, ns | C++, ns | Time ratio | SciPy, ns | Speed-up |")
print("| --- | ---: | ---: | ---: | ---: | ---: |")
for chosen in given.parts or PARTS:
    PARTS[chosen]()
