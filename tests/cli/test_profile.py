"""`terrain profile`, against arithmetic in exact fractions."""

import math
import random
from fractions import Fraction

from tool import ToolTest, numbers

DIAGONALS = {"main": lambda c, r: True, "anti": lambda c, r: False,
             "checker": lambda c, r: (c + r) % 2 == 0, "rows": lambda c, r: r % 2 == 0}


def triangles_of(heights, is_main):
    for r in range(len(heights) - 1):
        for c in range(len(heights[0]) - 1):
            a, b, d, e = [(c + i, r + j, heights[r + j][c + i]) for j in (0, 1) for i in (0, 1)]
            for corners in ((a, b, e), (a, e, d)) if is_main(c, r) else ((a, b, d), (b, e, d)):
                if all(corner[2] is not None for corner in corners):
                    yield corners


def weights(corners, x, y):
    """Of the three corners. A cell's half has twice the area 1."""
    return [(p[0] - x) * (q[1] - y) - (q[0] - x) * (p[1] - y)
            for p, q in zip(corners[1:] + corners[:1], corners[2:] + corners[:2])]


def ground_along(triangles, start, end):
    """For each triangle under a leg, the share and the height where it enters and where it leaves."""
    spans = set()
    for corners in triangles:
        enters, leaves = Fraction(0), Fraction(1)
        for first, last in zip(weights(corners, *start), weights(corners, *end)):
            if first < 0 and last < 0:
                leaves = -1
            elif first < 0:
                enters = max(enters, Fraction(first) / (first - last))
            elif last < 0:
                leaves = min(leaves, Fraction(first) / (first - last))

        def at(share):
            point = [a + share * (b - a) for a, b in zip(start, end)]
            return share, sum(w * p[2] for w, p in zip(weights(corners, *point), corners))

        if enters < leaves:
            spans.add((at(enters), at(leaves)))
    return sorted(spans)


class Profile(ToolTest):
    def profile(self, *arguments, route):
        header, _, rows = self.output_of("profile", *arguments, table=route).partition("\n")
        self.header = header
        return numbers(rows)

    def test_rows_are_the_edges_that_brute_force_finds(self):
        rng = random.Random(1)
        for trial in range(40):
            diagonal, up = list(DIAGONALS)[trial % 4], "zy"[trial // 4 % 2]
            heights = [[None if rng.random() < 0.06 else rng.randrange(50) for _ in range(7)]
                       for _ in range(6)]
            rough = self.raw_map("rough", 7, 6, lambda c, r: math.nan if heights[r][c] is None
                                 else heights[r][c])
            # Whole and half numbers run along edges and through vertices.
            parts = rng.choice([1, 2, 64])
            start, end = [[Fraction(rng.randrange(low * parts, high * parts), parts)
                           for low, high in ((0, 7), (0, 6))] for _ in range(2)]
            start[0] -= trial % 3
            world = [(500000.1 + 0.3 * x, 0.7 * y) for x, y in (start, end)]
            rows = self.profile(*rough, "--diagonal", diagonal, "--up", up, "--spacing", "0.3,0.7",
                                "--origin", "500000.1,0",
                                route="".join(f"{x!r},{y!r}\n" for x, y in world))
            spans = ground_along(triangles_of(heights, DIAGONALS[diagonal]), start, end)
            length = math.dist(*world)
            with self.subTest(trial=trial, start=start, end=end):
                found = [(a, b) for a, b in zip(rows, rows[1:]) if None not in (a[3], b[3])]
                self.assert_close([value for span in found for row in span for value in row[0:4:3]],
                                  [float(value) for span in spans for share, height in span
                                   for value in (share * length, height)], 1e-4)
                climb = sum(max(b[1] - a[1], 0) for a, b in spans)
                self.assert_close(rows[-1][:3] + rows[-1][4:], [length, *world[1], climb], 1e-4)

    def test_steps_run_on_round_corners_and_climb_counts_what_lies_between_them(self):
        ridge = self.raw_map("ridge", 9, 9, lambda c, r: 4 - abs(c - 4))
        rows = self.profile(*ridge, "--step", 3, route="x,y,z\n0,1,10\n8,1,2\n8,3,4\n")
        self.assertEqual(self.header, "distance,x,y,height,climb,clearance")
        self.assertEqual(rows, [[0, 0, 1, 0, 0, 10], [3, 3, 1, 3, 3, 4], [6, 6, 1, 2, 4, 2],
                                [9, 8, 2, 0, 4, 3], [10, 8, 3, 0, 4, 4]])
        rows = self.profile(*ridge, "--step", 0.1, route="0,1\n0.3,1\n")
        self.assert_close([row[0] for row in rows], [0, 0.1, 0.2, 0.3])

    def test_the_third_number_or_y_is_the_routes_own_height(self):
        self.assertEqual(self.profile(*self.ramp, route="1,1,20\n"), [[0, 1, 1, 11, 0, 9]])
        self.assertEqual(self.profile(*self.ramp, "--up", "y", route="x,y,z\n1,30,2\n"),
                         [[0, 1, 2, 21, 0, 9]])
        self.assertEqual(self.header, "distance,x,z,height,climb,clearance")

    def test_a_row_without_coordinates_breaks_the_route(self):
        self.assertEqual(self.output_of("profile", *self.ramp, table="x;y\n0;0\n0,5;0\n;\n2;2\n2;2\n"),
                         "distance;x;y;height;climb\n0;0;0;0;0\n0,5;0,5;0;0,5;0,5\n0,5;;;;0,5\n"
                         "0,5;2;2;22;0,5\n")

    def test_the_rim_of_an_area_raster_has_the_edges_height(self):
        rows = self.profile(self.ascii_grid("area.asc", [[0, 10], [0, 10]], (500, 500)),
                            route="500,502\n520,502\n")
        self.assertEqual([row[0:4:3] for row in rows], [[0, 0], [5, 0], [15, 10], [20, 10]])

    def test_a_streamed_world_gives_the_rows_of_the_whole_map(self):
        hills = self.raw_map("hills", 130, 100, lambda c, r: math.sin(c / 3) * r)
        self.run_tool("bake", *hills, "--tile", 16, "-o", "w.terrain")
        route = "-5,3\n128,96\n16,96\n16,0\n140,50.5\n"
        for step in [], ["--step", 7]:
            self.assertEqual(self.output_of("profile", "w.terrain", "--memory", "64K", *step, table=route),
                             self.output_of("profile", *hills, *step, table=route))

    def test_distances_on_a_map_in_degrees_are_metres_on_the_ellipsoid(self):
        for name in "N00E010.hgt", "N60W180.hgt":
            (self.folder / name).write_bytes(bytes(2 * 121 * 121))
        # A degree of the equator, the meridian's first degree, and a degree of the 60th parallel.
        for name, route, metres in (("N00E010.hgt", "10,0\n11,0\n", 111319.491),
                                    ("N00E010.hgt", "10.5,0\n10.5,1\n", 110574.389),
                                    ("N00E010.hgt", "10.5,0\n10.5,90\n", 10001965.729),
                                    ("N60W180.hgt", "179.5,60\n-179.5,60\n", 55800.002)):
            rows = self.profile(name, "--step", 50000, route=route)
            self.assertAlmostEqual(rows[-1][0], metres, delta=0.01)
        self.assert_close(rows[1][:4], [50000, 179.5 + 50000 / 55800.002 - 360, 60, 0])
