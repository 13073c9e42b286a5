"""info, sample, ground and cast, and the options that all commands share."""

import json
import math
import os
import re
import shutil
import struct
import subprocess

from tool import ROOT, TOOL, ToolTest, numbers


class Usage(ToolTest):
    def test_the_first_example_in_each_commands_help_runs(self):
        for name in ("island.png", "points.csv"):
            shutil.copy(ROOT / "heightmap_data" / name, self.folder)
        commands = re.findall(r"^  (\w+)  ", self.output_of("--help"), re.M)
        self.assertLessEqual({"info", "sample", "ground", "cast", "mesh", "render"}, set(commands))
        path = os.path.dirname(TOOL) + os.pathsep + os.environ["PATH"]
        for command in commands:
            example = self.output_of(command, "--help").split("Examples:\n")[1].splitlines()[0]
            done = subprocess.run(example, shell=True, cwd=self.folder, capture_output=True,
                                  env={**os.environ, "PATH": path})
            self.assertEqual((done.returncode, done.stderr), (0, b""), example)

    def test_bad_usage_exits_with_2_and_names_the_cause(self):
        self.assert_refused(2, "no command")
        self.assert_refused(2, '"smaple" is no command', "smaple")
        self.assert_refused(2, "MAP is required", "sample")
        for cause, *options in [("--bogus", "--bogus"),
                                ("spacing", "--spacing", "0"),
                                ("spacing", "--spacing", "-1"),
                                ("finite", "--spacing", "nan"),
                                ("--origin takes X,Y", "--origin", "1"),
                                ("decimal point", "--height-scale", "0,5"),
                                ("main|anti|checker|rows", "--diagonal", "left"),
                                ("height,normal,slope,status", "--fields", "height,colour"),
                                ("from 0 to 17", "--precision", "18"),
                                ("needs --preset", "--preset-scale", "1,1,1")]:
            self.assert_refused(2, cause, "sample", *self.ramp, *options)
        self.assert_refused(2, "--mode vertical", "ground", *self.ramp, "--radius", "1")
        self.assert_refused(2, "--radius", "cast", *self.ramp, "--radius", "-1")

    def test_bad_data_exits_with_1_and_names_the_file(self):
        self.assert_refused(1, "absent.png", "info", "absent.png")
        self.assert_refused(1, "absent.csv: cannot open", "sample", *self.ramp, "absent.csv")
        self.assert_refused(1, "standard input:2", "sample", *self.ramp, table="1,1\n1,one\n")

    def test_unscaled_integers_give_heights_and_nothing_else(self):
        (self.folder / "steps.r16").write_bytes(struct.pack("<4H", 0, 0, 65535, 65535))
        self.assertEqual(self.output_of("sample", "steps.r16", table="0,1\n"), "0,1,65535\n")
        for command, *options in (["sample", "--fields", "slope"], ["ground"], ["cast"],
                                  ["mesh", "-o", "m.obj"], ["render", "-o", "m.png"]):
            self.assert_refused(2, "--height-range", command, "steps.r16", *options)
        self.assertEqual(self.output_of("sample", "steps.r16", "--height-range", "-1,0",
                                        "--fields", "slope", "--precision", 2, table="0,1\n"),
                         "0,1,45.00\n")

    def test_the_environment_caps_the_simd_target(self):
        output, _ = self.run_tool("info", *self.ramp, "--json",
                                  env={**os.environ, "TERRAIN_SIMD": "scalar"})
        self.assertEqual(json.loads(output)["simd"], "scalar")
        _, errors = self.run_tool("info", *self.ramp, status=2,
                                  env={**os.environ, "TERRAIN_SIMD": "mmx"})
        self.assertIn("TERRAIN_SIMD", errors)


class Info(ToolTest):
    def test_it_reports_how_the_options_placed_the_map(self):
        options = ["--spacing", "2,0.5", "--origin", "-7,100", "--height-scale", "2", "--nodata",
                   "22", "--height-offset", "-1", "--diagonal", "rows", "--up", "y"]
        info = json.loads(self.output_of("info", *self.ramp, *options, "--json"))
        expected = {"columns": 3, "rows": 3, "type": "f32", "voids": 1, "diagonal": "rows",
                    "up": "y", "extent": {"min": [-7, 100], "max": [-3, 101]},
                    "heights": {"min": -1, "max": 41}}
        self.assertEqual({key: info[key] for key in expected}, expected)
        self.assertIn("x -7 to -3, z 100 to 101", self.output_of("info", *self.ramp, *options))

    def test_a_preset_takes_the_engines_numbers(self):
        info = json.loads(self.output_of("info", *self.ramp, "--json", "--preset-scale", "2,1,3",
                                         "--preset", "godot", "--preset-position", "10,0,0"))
        self.assertEqual((info["up"], info["extent"]), ("y", {"min": [8, -3], "max": [12, 3]}))


class Sample(ToolTest):
    def test_a_miss_keeps_its_row_and_is_counted(self):
        output, errors = self.run_tool("sample", *self.ramp, table="2,2\n-0.5,0\n,1\n0.5,1\n")
        self.assertEqual(output, "2,2,22\n-0.5,0,\n,1,\n0.5,1,10.5\n")
        self.assertIn("2 of 4 rows missed: 1 outside the map, 1 with an empty", errors)
        self.assertNotIn("the map spans", errors)

    def test_a_clear_ray_over_the_map_is_not_blamed_on_its_coordinates(self):
        _, errors = self.run_tool("cast", *self.ramp, "--height-scale", "1", table="1,1,99,1,0,0\n")
        self.assertIn("1 hit nothing", errors)
        self.assertNotIn("the map spans", errors)

    def test_both_extents_are_shown_when_every_point_misses(self):
        _, errors = self.run_tool("sample", *self.ramp, table="50,7\n40,9\n")
        self.assertIn("x 40 to 50, y 7 to 9", errors)
        self.assertIn("x 0 to 2, y 0 to 2", errors)

    def test_fields_come_in_the_order_asked_for(self):
        slope = self.raw_map("slope", 3, 2, lambda c, r: c + r if c < 2 else math.nan)
        output = self.output_of("sample", *slope, "--spacing", "2,0.5", "--precision", 3, "--fields",
                                "status,normal,slope,height", table="x y\n1 0\n3 0.2\n9 9\n")
        self.assertEqual(output, "x y status nx ny nz slope height\n"
                                 "1 0 ok -0.218 -0.873 0.436 64.123 0.500\n"
                                 "3 0.2 hole nan nan nan nan nan\n"
                                 "9 9 outside nan nan nan nan nan\n")

    def test_with_y_up_the_second_coordinate_is_z(self):
        self.assertEqual(self.output_of("sample", *self.ramp, "--up", "y", table="x,y,z\n1,0,2\n"),
                         "x,y,z,height\n1,0,2,21\n")
        self.assert_refused(1, "--columns", "sample", *self.ramp, "--up", "y", table="x,y\n1,2\n")

    def test_with_y_up_three_numbers_without_a_header_are_ambiguous(self):
        up = [*self.ramp, "--up", "y"]
        self.assert_refused(1, "--columns 1,3", "sample", *up, table="1,0,2\n")
        self.assert_refused(1, "--columns 1,3", "render", *up, "-", "-o", "m.png", table="1,0,2\n")
        self.assertEqual(self.output_of("sample", *up, "--columns", "1,3", table="1,0,2\n"),
                         "1,0,2,21\n")
        self.assertEqual(self.output_of("sample", *up, table="1,2,orc\n"), "1,2,orc,21\n")

    def test_each_method_reads_a_cell_its_own_way(self):
        corner = self.raw_map("corner", 2, 2, lambda c, r: c * r)
        for height, *options in ([0.75], [0.5, "--diagonal", "anti"], [0, "--flip-rows"],
                                 [0.5625, "--method", "bilinear"], [1, "--method", "nearest"]):
            output = self.output_of("sample", *corner, *options, table="0.75,0.75\n")
            self.assertEqual(numbers(output)[0][2], height, options)

    def test_clamping_gives_every_finite_point_a_height(self):
        output = self.output_of("sample", *self.ramp, "--clamp", "--new-only", "--spacing", 0.05,
                                "--origin", "0.3,0.7", "--precision", 3,
                                table="-5,-5\n1e300,9\ninf,0\n")
        self.assertEqual(output, "0.000\n22.000\n\n")

    def test_the_outer_half_pixel_of_an_area_raster_has_the_edges_height(self):
        grid = self.ascii_grid("area.asc", [[0, 10], [0, 10]])
        output = self.output_of("sample", grid, table="0,0\n5,5\n10,19\n20,20\n20.01,5\n5,-0.01\n")
        self.assertEqual([row[2] for row in numbers(output)], [0, 0, 5, 10, None, None])

    def test_binary_rows_come_out_with_their_heights(self):
        rows = struct.pack("<4d", 1, 2, 5, 5).decode("latin-1")
        output = self.output_of("sample", *self.ramp, "--input-format", "f64", table=rows)
        *values, miss = struct.unpack("<6d", output.encode("latin-1"))
        self.assertEqual(values, [1, 2, 21, 5, 5])
        self.assertTrue(math.isnan(miss))


class GroundAndCast(ToolTest):
    def setUp(self):
        super().setUp()
        # z = -|x|
        self.ridge = self.raw_map("ridge", 9, 9, lambda c, r: -abs(c - 4)) + ["--origin", "-4,-4"]

    def answer(self, command, row, *options):
        return numbers(self.output_of(command, *self.ridge, "--new-only", *options, table=row))[0]

    def test_the_closest_point_may_be_on_a_ridge(self):
        distance = math.hypot(0.1, 1)
        self.assert_close(self.answer("ground", "0.1,0,1"),
                          [0, 0, 0, 0.1 / distance, 0, 1 / distance, distance])

    def test_a_sphere_rests_above_a_slope(self):
        half, lift = math.sqrt(0.5), 0.5 * (math.sqrt(2) - 1)
        self.assert_close(self.answer("ground", "2,1,-5", "--mode", "vertical"),
                          [2, 1, -2, half, 0, half, -3])
        self.assert_close(self.answer("ground", "2,1,0", "--mode", "vertical", "--radius", 0.5),
                          [2, 1, lift - 2, half, 0, half, 2 - lift])
        self.assertEqual(self.answer("ground", "0,0,3", "--max-distance", 2), [None] * 7)

    def test_positions_keep_double_precision(self):
        output = self.output_of("ground", *self.ramp, "--origin", "5000000,0", "--mode", "vertical",
                                table="5000001.001,0,9\n")
        self.assert_close(numbers(output)[0][3:6], [5000001.001, 0, 1.001])

    def test_cast_keeps_its_digits_and_can_start_underground(self):
        def fraction(row, *options):
            return numbers(self.output_of("cast", *self.ramp, *options, table=row + "\n"))[0][6]

        far = fraction("500001,5200001.024,100,0,0,-100", "--origin", "500000,5200000")
        self.assertAlmostEqual(far, 1 - 0.1124, delta=1e-6)
        small = fraction("400,500,6.4,0,0,-2", "--spacing", "1000", "--radius", "0.01")
        self.assertAlmostEqual(small, 0.495, delta=1e-5)
        self.assertEqual(fraction("1,1,-5,0.5,0,0"), 0)
        self.assertIsNone(fraction("1,1,-5,0.5,0,0", "--underground"))

    def test_rays_and_spheres_report_their_contact(self):
        half = math.sqrt(0.5)
        self.assert_close(self.answer("cast", "2,1,2,0,0,-8"), [0.5, 2, 1, -2, half, 0, half])
        self.assert_close(self.answer("cast", "0,1,3,0,0,-8", "--radius", 1),
                          [0.25, 0, 1, 0, 0, 0, 1])
        output, errors = self.run_tool("cast", *self.ridge, table="dz,dy,dx,z,y,x\n1,0,0,3,0,0\n")
        self.assertEqual(output, "dz,dy,dx,z,y,x,fraction,hx,hy,hz,nx,ny,nz\n1,0,0,3,0,0,,,,,,,\n")
        self.assertIn("1 hit nothing", errors)
