"""`terrain route`, and how `render` draws routes and the reachable ground."""

import math

from test_render import read_png
from tool import ToolTest, numbers

VIOLET, ORANGE = (150, 40, 200, 255), (250, 140, 20, 255)


def length_of(route):
    return sum(math.dist(a[:2], b[:2]) for a, b in zip(route, route[1:]))


class RouteTest(ToolTest):
    def setUp(self):
        super().setUp()
        # A wall from y = 0 to 20, whose feet are at x = 31 and 33.
        self.wall = self.raw_map("wall", 65, 33, lambda c, r: 9 if c == 32 and r < 20 else 2)
        self.parted = self.raw_map("parted", 65, 33, lambda c, r: 9 if c == 32 else 2)

    def route(self, *arguments):
        header, rows = self.output_of("route", *arguments).split("\n", 1)
        self.assertEqual(header, "x,y,z")
        return numbers(rows)

    def test_a_free_way_is_its_two_ends(self):
        self.assertEqual(self.output_of("route", *self.wall, "--from", "1.1,2", "--to", "20,30"),
                         "x,y,z\n1.1,2,2\n20,30,2\n")
        self.assertEqual(self.route(*self.wall, "--from", "0,0", "--to", "0,0"), [[0, 0, 2]] * 2)
        self.assertEqual(self.output_of("route", *self.wall, "--from", "1.26,2", "--to", "3,4",
                                        "--precision", 1), "x,y,z\n1.3,2.0,2.0\n3.0,4.0,2.0\n")

    def test_goes_around_a_wall_by_its_radius(self):
        ends = ["--from", "22,5", "--to", "42,5"]
        route = self.route(*self.wall, *ends)
        self.assertEqual([route[0], route[-1]], [[22, 5, 2], [42, 5, 2]])
        self.assertAlmostEqual(length_of(route), 2 * math.hypot(9, 15) + 2, delta=1.5)
        wide = self.route(*self.wall, *ends, "--radius", 2, "--step-height", 0.1, "--jump-speed", 1)
        self.assertGreater(max(y for _, y, _ in wide), 21.9)
        self.assertLess(length_of(self.route(*self.wall, *ends, "--max-slope", 85)), 20.01)

    def test_with_y_up_the_height_is_the_second_column(self):
        ends = ["--from", "22,5", "--to", "42,5"]
        self.assertEqual(self.route(*self.wall, *ends, "--up", "y"),
                         [[x, z, y] for x, y, z in self.route(*self.wall, *ends)])

    def test_without_a_route_it_tells_why_and_writes_nothing(self):
        for reason, goal in [("cannot be reached", "42,5"), ("--to 70,5 is outside", "70,5"),
                             ("--to 31.5,5 is on ground that is too steep", "31.5,5")]:
            self.assert_refused(1, reason, "route", *self.parted, "--from", "22,5", "--to", goal,
                                "-o", "route.csv")
            self.assertFalse((self.folder / "route.csv").exists())
        pit = self.raw_map("pit", 9, 9, lambda c, r: math.nan if (c, r) == (4, 4) else 0)
        self.assert_refused(1, "--from 4,4 is over a hole", "route", *pit,
                            "--from", "4,4", "--to", "1,1")

    def test_bad_usage_is_refused(self):
        for ends in [["--from", "1,1"], ["--from", "1", "--to", "2,2"],
                     ["--from", "1,1", "--to", "nan,2"]]:
            self.run_tool("route", *self.wall, *ends, status=2)

    def test_a_bad_water_level_is_refused_by_the_name_that_was_typed(self):
        for name in "--sea-level", "--water-level":
            for given in [name, "nan"], [name + "=nan"]:
                self.assert_refused(2, name + " takes a number", "route", *self.wall,
                                    "--from", "1,1", "--to", "2,2", *given)

    def test_an_end_that_is_on_the_map_with_its_coordinates_swapped_is_told_so(self):
        self.assert_refused(1, "swapped", "route", *self.wall, "--from", "1,1", "--to", "5,60")

    def test_wades_but_does_not_swim(self):
        river = self.raw_map("river", 65, 33, lambda c, r: min(abs(c - 32) / 4, 3))
        ends = ["--from", "5,5", "--to", "60,5"]
        self.assertEqual(len(self.route(*river, *ends, "--sea-level", 1)), 2)
        self.assert_refused(1, "deep water", "route", *river, *ends, "--water-level", 2)
        self.assert_refused(1, "too deep", "route", *river, "--from", "32,5", "--to", "60,5",
                            "--sea-level", 2)

    def test_a_map_in_tiles_is_searched_as_far_as_the_detour_leads(self):
        long = self.raw_map("long", 65, 641, lambda c, r: 9 if c == 32 and r < 600 else 2)
        self.run_tool("bake", *long, "--tile", 32, "-o", "long.terrain")
        ends = ["--from", "22,5", "--to", "42,5"]
        self.assertAlmostEqual(length_of(self.route("long.terrain", *ends)),
                               2 * math.hypot(9, 595) + 2, delta=12)
        self.assert_refused(1, "give more --memory", "route", "long.terrain", *ends,
                            "--memory", "100K")
        self.run_tool("bake", *self.parted, "--tile", 32, "-o", "parted.terrain")
        self.assert_refused(1, "cannot be reached", "route", "parted.terrain", *ends)

    def picture(self, *arguments, table=""):
        self.run_tool("render", *arguments, "-o", "map.png", table=table)
        return read_png((self.folder / "map.png").read_bytes())

    def test_render_draws_a_route_and_lists_it(self):
        route = self.output_of("route", *self.wall, "--from", "40,4.1", "--to", "60,4.1")
        options = [*self.wall, "--size", 512, "--route", "-"]
        bare = self.picture(*options, "--no-legend", table=route)
        self.assertEqual([bare[32][320], bare[32][400]], [ORANGE, VIOLET])
        listed = self.picture(*options, table=route)
        for picture, has_legend in [(bare, False), (listed, True)]:
            self.assertEqual(any(VIOLET in row[:256] for row in picture), has_legend)

    def test_render_tints_the_ground_that_can_be_reached(self):
        def is_green(pixel):
            return pixel[1] > max(pixel[0], pixel[2]) + 40

        narrow = self.raw_map("narrow", 65, 33, lambda c, r: 9 if c == 32 and r < 29 else 2)
        options = ["--size", 64, "--style", "slope", "--no-legend", "--reachable", "5,5"]
        for arguments, beyond in [(self.wall, True), (self.parted, False),
                                  ([*self.parted, "--max-slope", 85], True),
                                  (narrow, True), ([*narrow, "--radius", 8], False)]:
            row = self.picture(*arguments, *options[:-1], "15,15")[10]
            self.assertEqual([is_green(row[20]), is_green(row[50])], [True, beyond])
        self.assert_refused(1, "--reachable 5,5 is in water", "render", *self.wall, *options,
                            "--sea-level", 5, "-o", "map.png")
