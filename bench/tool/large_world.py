"""Bakes, samples and walks a world that is larger than memory. See scripts/bench-large-world."""

import argparse
import itertools
import math
import os
import random
import resource
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ADDRESS_SPACE = 10**9
MEMORY = "800M"
POINTS = 10_000_000
MILLIMETRE = 1e-3
RATE, SPEED, RADIUS = 60, 10, 0.3


def minus(a, b):
    return [p - q for p, q in zip(a, b)]


def dot(a, b):
    return sum(p * q for p, q in zip(a, b))


def distance_to_triangle(point, a, b, c):
    """The nearest point is on an edge, or is the projection onto the face."""
    def along(start, edge, share):
        return [p + share * q for p, q in zip(start, edge)]

    nearest = []
    for start, end in (a, b), (b, c), (c, a):
        edge = minus(end, start)
        share = dot(minus(point, start), edge) / dot(edge, edge)
        nearest.append(along(start, edge, min(max(share, 0), 1)))
    u, v, w = minus(b, a), minus(c, a), minus(point, a)
    area = dot(u, u) * dot(v, v) - dot(u, v) ** 2
    s = (dot(w, u) * dot(v, v) - dot(w, v) * dot(u, v)) / area
    t = (dot(w, v) * dot(u, u) - dot(w, u) * dot(u, v)) / area
    if s >= 0 and t >= 0 and s + t <= 1:
        nearest.append(along(along(a, u, s), v, t))
    return min(math.dist(point, each) for each in nearest)


class World:
    """The RAW map, from which true heights are worked out in double precision."""

    def __init__(self, programs, folder, side):
        self.programs, self.folder, self.side = programs, folder, side
        with (folder / "world.r16").open("wb") as file:
            scale = subprocess.run([programs / "large_world_inputs", str(side)], stdout=file,
                                   stderr=subprocess.PIPE, check=True).stderr
        self.scale, self.offset = map(float, scale.split())
        self.file = os.open(folder / "world.r16", os.O_RDONLY)

    def height(self, x, y):
        column, row = min(int(x), self.side - 2), min(int(y), self.side - 2)
        (a, b), (c, d) = (struct.unpack("<2H", os.pread(self.file, 4, 2 * (r * self.side + column)))
                          for r in (row, row + 1))
        u, v = x - column, y - row
        value = a + u * (b - a) + v * (d - b) if u >= v else a + v * (c - a) + u * (d - c)
        return self.offset + self.scale * value

    def distance(self, point):
        """To the triangles of the four cells nearest to a point."""
        distances = []
        for column, row in itertools.product(*((round(p) - 1, round(p)) for p in point[:2])):
            a, b, c, d = ((x, y, self.height(x, y))
                          for y in (row, row + 1) for x in (column, column + 1))
            distances += distance_to_triangle(point, a, b, d), distance_to_triangle(point, a, c, d)
        return min(distances)

    def run(self, label, *arguments):
        start = time.perf_counter()
        process = subprocess.Popen(
            [self.programs / "terrain", *map(str, arguments), "--memory", MEMORY], cwd=self.folder,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE,) * 2))
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        require(process.returncode == 0, f"{label} failed")
        print(f"{label}: {time.perf_counter() - start:.1f} s, "
              f"{usage.ru_utime + usage.ru_stime:.1f} s of processor time, "
              f"{usage.ru_maxrss * 1024 / 1e6:.0f} MB at most", flush=True)

    def rows(self, name, step=1):
        with (self.folder / name).open() as table:
            yield from (line.split() for line in itertools.islice(table, 0, None, step))


def require(condition, failure):
    if not condition:
        sys.exit(f"large world: {failure}")


def check(label, errors):
    print(f"  {label}: {len(errors)} within {1000 * max(map(abs, errors)):.3f} mm", flush=True)
    require(all(abs(error) < MILLIMETRE for error in errors), f"{label}: an answer is wrong")


def check_heights(world, label, rows):
    check(label, [float(z) - world.height(float(x), float(y)) for x, y, z in rows])


def sample(world):
    with (world.folder / "points").open("wb") as file:
        subprocess.run([world.programs / "large_world_inputs", str(world.side), str(POINTS)],
                       stdout=file, check=True)
    world.run(f"sample {POINTS:,} points", "sample", "world.terrain", "points", "-o", "heights")
    pairs = itertools.zip_longest(world.rows("points"), world.rows("heights"), fillvalue=[])
    require(all(point == answer[:2] for point, answer in pairs), "the rows are out of order")
    check_heights(world, "every 100th", world.rows("heights", 100))

    near_corner = lambda: world.side - 1 - 8 * random.random()
    (world.folder / "corner").write_text(
        "".join(f"{near_corner():.3f} {near_corner():.3f}\n" for _ in range(10_000)))
    world.run("sample the far corner", "sample", "world.terrain", "corner", "-o", "heights")
    check_heights(world, "the far corner", world.rows("heights"))


def walk(world):
    """From corner to corner, with a slope limit that turns nothing away."""
    along = SPEED / math.sqrt(2)
    # Speed counts along the ground, so slopes take longer. The spare ticks are spent at the border.
    ticks = int(1.25 * world.side / along * RATE)
    (world.folder / "ticks").write_text(f"{along!r} {along!r} 0\n" * ticks)
    world.run(f"walk {ticks:,} ticks", "walk", "world.terrain", "ticks", "-o", "path", "--new-only",
              "--start", "2,2", "--rate", RATE, "--radius", RADIUS, "--max-slope", 89)
    path = [(float(x), float(y), float(z)) for x, y, z, state in world.rows("path")
            if state == "grounded"]
    corner = (world.side - 1, world.side - 1)
    require(math.dist(path[-1][:2], corner) < 1, "the walk did not reach the far corner")
    path = [point for point in path if max(point[:2]) < world.side - 2]
    for label, points in ("every 500th tick", path[::500]), ("the last ticks", path[-1000:]):
        check(label, [world.distance((x, y, z + RADIUS)) - RADIUS for x, y, z in points])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("side", type=int, nargs="?", default=65537)
    arguments = parser.parse_args()
    random.seed(1)
    with tempfile.TemporaryDirectory(dir=arguments.scratch.resolve()) as folder:
        world = World(arguments.programs.resolve(), Path(folder), arguments.side)
        world.run(f"bake {world.side} x {world.side}", "bake", "world.r16", "-o", "world.terrain",
                  "--uncompressed",
                  "--height-scale", world.scale, "--height-offset", world.offset)
        sample(world)
        walk(world)


if __name__ == "__main__":
    main()
