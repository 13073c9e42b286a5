"""What can be seen: sight, viewshed, the viewshed in render, and what a clear cast is worth."""

import json
import math
import os
import shutil
import subprocess
import unittest

from test_render import read_png
from tool import ROOT, ToolTest, numbers

HAS_GDAL = os.environ.get("TERRAIN_HAS_GDAL") == "ON"
ISLAND = [ROOT / "heightmap_data/island.png", "--height-range", "0,120"]


class SightTest(ToolTest):
    def setUp(self):
        super().setUp()
        # From 3 m up at x = 0, a wall of 2 m at x = 10 hides the ground as far as x = 30.
        self.wall = self.raw_map("wall", 41, 5, lambda c, r: 2 if c == 10 else 0)
        self.void = self.raw_map("void", 9, 9, lambda c, r: math.nan if (c, r) == (4, 4) else 0)

    def mask(self, *arguments):
        self.run_tool("viewshed", *arguments, "-o", "seen.png")
        return [[pixel[0] for pixel in row]
                for row in read_png((self.folder / "seen.png").read_bytes())]


class Sight(SightTest):
    def test_a_wall_hides_what_similar_triangles_say(self):
        table = "0,2,5,2\n0,2,20,2\n0,2,40,2\n"
        for up in "zy":
            output = self.output_of("sight", *self.wall, "--up", up, "--eye", 3, "--target", 0.5,
                                    "--new-only", table=table)
            self.assertEqual(numbers(output), [[1, 0.5], [0, -0.25], [1, 0.375]])

    def test_a_table_may_give_the_ends_their_own_heights_or_masts(self):
        for up, table in (("z", "x,y,z,tx,ty,tz\n0,2,3,20,2,0.5\n10,2,9,20,2,8\n"),
                          ("y", "x,y,z,tx,ty,tz\n0,3,2,20,0.5,2\n10,9,2,20,8,2\n"),
                          ("z", "x,y,altitude,tx,ty,target_altitude\n0,2,3,20,2,0.5\n10,2,9,20,2,8\n"),
                          ("z", "x,y,tx,ty,eye,target\n0,2,20,2,3,0.5\n10,2,20,2,7,8\n"),
                          ("z", "x,y,z,tx,ty,target\n0,2,3,20,2,0.5\n10,2,9,20,2,8\n")):
            output = self.output_of("sight", *self.wall, "--up", up, "--new-only", table=table)
            self.assertEqual(output, "visible,clearance\n0,-0.25\n1,7\n")
        output = self.output_of("sight", *self.wall, "--eye", 3, "--target", 0.5, "--new-only",
                                table="x,y,tx,ty,eye\n0,2,20,2,\n0,2,20,2,4\n0,2,5,2,-1\n")
        self.assertEqual(output, "visible,clearance\n0,-0.25\n1,0.25\n0,-1\n")

    @unittest.skipUnless(HAS_GDAL, "needs GDAL")
    def test_heights_in_feet_are_converted(self):
        plain = self.ascii_grid("plain.asc", [[0] * 3] * 3, corner=(400000, 5000000))
        for names, clearance in (("z_ft,tz_ft", 10), ("z_ft,tz", 10), ("eye_ft,target_ft", 3.048)):
            output = self.output_of("sight", plain, "--crs", "EPSG:32632", "--new-only",
                                    table=f"x,y,tx,ty,{names}\n400010,5000010,400020,5000010,20,10\n")
            self.assert_close(numbers(output.split("\n", 1)[1])[0], [1, clearance])

    def test_heights_that_could_mean_two_things_are_refused(self):
        self.assert_refused(1, "--eye", "sight", *self.wall, "--eye", 3, table="x,y,z,tx,ty\n0,2,3,5,2\n")
        self.assert_refused(1, "column target", "sight", *self.wall,
                            table="x,y,tx,ty,tz,target\n0,2,5,2,1,1\n")
        for up, columns, row in (("z", "1,2,4,5,3,6", "0,2,3,20,2,0.5\n"),
                                 ("y", "1,3,4,6,2,5", "0,3,2,20,0.5,2\n")):
            sight = ["sight", *self.wall, "--up", up, "--new-only"]
            self.assert_refused(1, "--columns " + columns, *sight, table=row)
            self.assertEqual(self.output_of(*sight, "--columns", columns, table=row), "0,-0.25\n")

    def test_a_line_over_a_void_or_off_the_map_is_a_miss(self):
        output, errors = self.run_tool("sight", *self.void, table="x,y,tx,ty\n0,4,8,4\n0,0,9,0\n0,0,8,0\n")
        self.assertEqual(output, "x,y,tx,ty,visible,clearance\n0,4,8,4,,\n0,0,9,0,,\n0,0,8,0,1,0\n")
        self.assertIn("1 outside the map, 1 over a hole or void", errors)

    def test_the_planet_curves_on_a_georeferenced_map_unless_it_is_flat(self):
        sea = self.ascii_grid("sea.asc", [[0] * 102] * 3, corner=(400000, 5000000), cell=1000)
        masts = ["sight", sea, "--eye", 30, "--target", 30, "--new-only"]
        table = "401000,5001500,501000,5001500\n"
        self.assert_close(numbers(self.output_of(*masts, table=table))[0], [0, 30 - 167.985], 1e-3)
        self.assertEqual(self.output_of(*masts, "--flat", table=table), "1,30\n")
        radio = self.output_of(*masts, "--refraction", 0.25, table=table)
        self.assert_close(numbers(radio)[0], [0, 30 - 0.75 * 50000**2 / (2 * 6378137)], 1e-3)
        self.assert_refused(2, "--flat", *masts, "--flat", "--refraction", 0.25)
        self.assert_refused(2, "--refraction", *masts, "--refraction", 1.5)
        self.assert_refused(2, "georeferenced", "sight", *self.wall, "--refraction", 0.25)
        view = [sea, "--from", "401500,5001500"]
        self.assertEqual([self.mask(*view, "--refraction", share)[1][-1] for share in (0.25, 1)], [0, 255])

    @unittest.skipUnless(HAS_GDAL, "needs GDAL")
    def test_gps_points_give_the_same_on_a_map_in_degrees_and_on_a_projected_one(self):
        degrees = self.ascii_grid("degrees.asc", [[0] * 20] * 20, corner=(8, 44), cell=0.1)
        utm = self.ascii_grid("utm.asc", [[0] * 30] * 30, corner=(430000, 4900000), cell=5000)
        # Half a degree of latitude at 45° is 55.57 km, over which the sea bulges by 51.87 m.
        for arguments in ([degrees, "--crs", "EPSG:4326"], [utm, "--crs", "EPSG:32632"]):
            for table, options in (("lat,lon,target_lat,target_lon\n44.75,9,45.25,9\n", []),
                                   ("lon,lat,tx,ty\n9,44.75,9,45.25\n", []),
                                   ("x,y,tx,ty\n9,44.75,9,45.25\n", ["--points-crs", "EPSG:4326"])):
                output = self.output_of("sight", *arguments, *options, "--eye", 60, "--target", 60,
                                        "--new-only", table=table)
                self.assert_close(numbers(output.split("\n", 1)[1])[0], [1, 60 - 51.87], 0.06)


class Viewshed(SightTest):
    def test_a_pixel_is_white_where_its_sample_is_seen(self):
        rows = self.mask(*self.wall, "--from", "0,2", "--eye", 3)
        self.assertEqual(rows, [[0 if 10 < x < 30 else 255 for x in range(41)]] * 5)
        rows = self.mask(*self.wall, "--from", "0,2", "--eye", 3, "--target", 1.05, "--radius", 25)
        self.assertEqual(rows[2], [0 if 10 < x < 20 or x > 25 else 255 for x in range(41)])

    def test_the_picture_lies_as_the_maps_file_does(self):
        grid = self.ascii_grid("grid.asc", [[0] * 3] * 3, corner=(1000, 1000))
        level = self.raw_map("level", 3, 3, lambda c, r: 0)
        for arguments, place, cell in ((level, "0,0", 1), (level + ["--flip-rows"], "0,2", 1),
                                       ([grid], "1005,1025", 10), ([grid, "--up", "y"], "1005,-1025", 10)):
            self.assertEqual(self.mask(*arguments, "--from", place, "--radius", cell),
                             [[255, 255, 0], [255, 0, 0], [0] * 3])

    @unittest.skipUnless(HAS_GDAL, "needs GDAL")
    def test_a_mistaken_observer_or_radius_gets_a_hint(self):
        degrees = [self.ascii_grid("degrees.asc", [[0] * 20] * 20, corner=(8, 44), cell=0.1),
                   "--crs", "EPSG:4326"]
        utm = [self.ascii_grid("utm.asc", [[0] * 30] * 30, corner=(430000, 4900000), cell=5000),
               "--crs", "EPSG:32632"]
        gps = ["--points-crs", "EPSG:4326"]
        for status, hint, arguments in ((1, "swapped", [*utm, "--from", "45,9", *gps]),
                                        (1, "longitude 8.1", [*utm, "--from", "45,9", *gps]),
                                        (1, "swapped", [*degrees, "--from", "45,9"]),
                                        (1, " ".join(gps), [*degrees, "--from", "9,45", "--up", "y"]),
                                        (2, "in metres", [*degrees, "--from", "9,45", "--radius", 0.2])):
            self.assert_refused(status, hint, "viewshed", *arguments, "-o", "seen.png")

    def test_it_agrees_with_sight_and_a_streamed_map_gives_the_same(self):
        view = ["--from", "215.5,310.25", "--eye", 10]
        rows = self.mask(*ISLAND, *view)
        samples = [(x, y) for y in range(0, 513, 9) for x in range(0, 513, 9)]
        table = "".join(f"215.5,310.25,{x},{y}\n" for x, y in samples)
        sights = self.output_of("sight", *ISLAND, "--eye", 10, "--new-only", table=table)
        self.assertEqual([255 * row[0] for row in numbers(sights)], [rows[y][x] for x, y in samples])
        self.run_tool("bake", *ISLAND, "--tile", 32, "-o", "island.terrain")
        self.assertEqual(self.mask("island.terrain", *view), rows)
        self.assertEqual(self.output_of("sight", "island.terrain", "--eye", 10, "--new-only",
                                        "--memory", "1M", table=table), sights)

    def test_a_map_that_is_larger_than_the_memory_is_swept_in_wedges(self):
        hills = self.raw_map("hills", 700, 500, lambda c, r: 9 * math.sin(c / 40) * math.cos(r / 50))
        self.run_tool("bake", *hills, "--tile", 32, "-o", "hills.terrain")
        view = ["--from", "300,200", "--eye", 40]
        self.run_tool("viewshed", *hills, *view, "-o", "whole.png")
        self.run_tool("viewshed", "hills.terrain", *view, "--memory", "2M", "-o", "parts.png")
        self.assertEqual(*((self.folder / name).read_bytes() for name in ("whole.png", "parts.png")))
        self.assert_refused(1, "--memory", "viewshed", "hills.terrain", *view, "--memory", "300K",
                            "-o", "x.png")

    @unittest.skipUnless(HAS_GDAL and shutil.which("gdalinfo"), "needs GDAL's tools")
    def test_a_tiff_lies_where_the_map_does(self):
        utm = self.ascii_grid("utm.asc", [[0] * 5] * 4, corner=(499800, 4982800), cell=100)
        for options in ([], ["--up", "y"], ["--origin", "499850,4982850"]):
            self.run_tool("viewshed", utm, "--crs", "EPSG:32632", *options, "--from", "9.0006,45.0009",
                          "--points-crs", "EPSG:4326", "--radius", 100, "-o", "seen.tif")
            info = json.loads(subprocess.check_output(["gdalinfo", "-json", self.folder / "seen.tif"]))
            self.assertEqual(info["geoTransform"], [499800, 100, 0, 4983200, 0, -100])
            self.assertIn('"EPSG",32632', info["coordinateSystem"]["wkt"])
            self.assertEqual(self.output_of("sample", "seen.tif", "--new-only",
                                            table="500050,4983050\n500050,4982850\n"), "255\n0\n")
        self.assert_refused(1, "--points-crs", "viewshed", utm, "--crs", "EPSG:32632",
                            "--from", "9.0006,45.0009", "-o", "seen.tif")

    def test_each_refusal_names_its_cause_and_writes_nothing(self):
        for status, cause, options in ((1, "outside the map", ["--from", "9,0"]),
                                       (1, "hole or void", ["--from", "4,4"]),
                                       (2, "under the ground", ["--from", "1,1", "--eye", -1]),
                                       (2, "--radius", ["--from", "1,1", "--radius", -1]),
                                       (2, "one cell", ["--from", "1,1", "--radius", 0.9]),
                                       (2, "--target", ["--from", "1,1", "--target", "nan"]),
                                       (2, "--from", ["--from", "inf,1"])):
            self.assert_refused(status, cause, "viewshed", *self.void, *options, "-o", "seen.png")
        self.assert_refused(2, ".png or .tif", "viewshed", *self.void, "--from", "1,1", "-o", "seen.jpg")
        self.assertEqual(list(self.folder.glob("seen.*")), [])


class Render(SightTest):
    def picture(self, *arguments):
        self.run_tool("render", *arguments, "-o", "map.png")
        return read_png((self.folder / "map.png").read_bytes())

    def test_what_is_hidden_is_darker_whether_it_is_worked_out_or_read(self):
        self.mask(*self.wall, "--from", "0,2", "--eye", 3)
        plain = self.picture(*self.wall, "--size", 80)[4]
        for options in (["0,2", "--eye", 3], ["seen.png"]):
            row = self.picture(*self.wall, "--size", 80, "--viewshed", *options)[4]
            self.assertEqual([row[x][0] > plain[x][0] for x in (12, 40, 70)], [True, False, True])
        self.assert_refused(1, "41x5", "render", *self.void, "--viewshed", "seen.png", "-o", "map.png")
        self.assert_refused(2, "seen.png", "render", *self.wall, "--viewshed", "seen.png", "-o", "seen.png")
        self.assert_refused(2, "--viewshed X,Y", "render", *self.wall, "--eye", 2, "-o", "map.png")

    def test_ground_beyond_the_radius_is_grey_and_not_dark_as_hidden_ground_is(self):
        view = [*self.wall, "--size", 80, "--viewshed", "0,2", "--eye", 3]
        whole, near = self.picture(*view)[4], self.picture(*view, "--radius", 20)[4]
        self.assertEqual(near[:38], whole[:38])
        self.assertEqual([len(set(near[x][:3])) == 1 for x in (30, 50, 70)], [False, True, True])

    def test_the_colours_span_a_summit_that_no_pixel_shows(self):
        def corner(summit):
            ramp = self.raw_map("peak", 200, 200, lambda c, r: summit if (c, r) == (0, 0) else c / 20)
            return self.picture(*ramp, "--size", 16, "--no-legend")[-1][-1]
        self.assertGreater(corner(0)[2], corner(100)[2] + 50)

    def test_the_scale_bar_has_a_round_length_and_the_legend_keeps_to_its_corner(self):
        arguments = [*self.raw_map("plain", 3, 3, lambda c, r: 0), "--spacing", 500, "--size", 300]
        rows = self.picture(*arguments)
        bare = self.picture(*arguments, "--no-legend")
        # 200 of the map's 1000 are 60 of the picture's 300 pixels.
        self.assertEqual([pixel[:3] for pixel in rows[-11][9:71]].count((40, 44, 52)), 60)
        self.assertEqual((rows[:150], [row[150:] for row in rows]), (bare[:150], [row[150:] for row in bare]))


class Cast(SightTest):
    def test_a_clear_ray_is_told_from_one_over_a_void_and_one_beside_the_map(self):
        table = "1,1,5,0,0,-9\n0,1,5,20,0,0\n0,4,5,8,0,0\n4,4,5,0,0,-9\n-5,0,5,0,9,-9\n"
        output, errors = self.run_tool("cast", *self.void, "--status", table=table)
        self.assertEqual([line.split(",")[-1] for line in output.split()],
                         ["hit", "clear", "hole", "hole", "outside"])
        self.assertIn("1 outside the map, 2 over a hole or void, 1 hit nothing", errors)
        self.assertIn("1 outside the map, 3 hit nothing", self.run_tool("cast", *self.void, table=table)[1])

    def test_a_ray_that_enters_beneath_the_border_is_clear_and_one_that_lacks_a_number_is_invalid(self):
        output = self.output_of("cast", *self.wall, "--status", table="-9,2,-5,20,0,0\n1,1,,0,0,-9\n")
        self.assertEqual([line.split(",")[-1] for line in output.split()], ["clear", "invalid"])

    def test_a_ray_of_any_length_that_starts_over_the_map_is_not_outside(self):
        output = self.output_of("cast", *self.wall, "--status", table="1,1,5,0,0,1e30\n1,1,5,1e17,0,0\n")
        self.assertEqual([line.split(",")[-1] for line in output.split()], ["clear", "clear"])
