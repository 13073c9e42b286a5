"""`terrain bake`, and every command on what it writes."""

import math
import random
import resource
import signal
import struct
import unittest

from tool import ToolTest, numbers


def hills(column, row):
    return round(3000 + 900 * math.sin(column / 7) * math.cos(row / 5) + 11 * column + 3 * row)


class WorldTest(ToolTest):
    def pgm(self, name, columns, rows, value, corner=(0, 0)):
        values = [value(corner[0] + c, corner[1] + r) for r in range(rows) for c in range(columns)]
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_bytes(
            f"P5 {columns} {rows} 65535\n".encode() + struct.pack(f">{len(values)}H", *values))
        return name

    def bake(self, *arguments, output="w.terrain"):
        """Returns the file's bytes."""
        self.run_tool("bake", *arguments, "-o", output)
        return (self.folder / output).read_bytes()

    def heights_at(self, *points):
        table = "".join(f"{x},{y}\n" for x, y in points)
        return [row[2] for row in numbers(self.output_of("sample", "w.terrain", table=table))]


class BakeTest(WorldTest):
    OPTIONS = ["--height-scale", 0.01, "--tile", 16]

    def pieces(self, pattern, side, step, value=hills):
        return [self.pgm(pattern.format(x=x, y=y, up=1 - y, minus=x - 1), side, side, value,
                         (x * step, y * step)) for x in (2, 0, 1) for y in (1, 0)]

    def test_maps_placed_by_name_make_the_same_file_as_the_whole(self):
        for side, step in (21, 20), (20, 20), (20, 19):
            whole = self.pgm("whole.pgm", 2 * step + side, step + side, hills)
            expected = self.bake(whole, *self.OPTIONS)
            for pattern in ("big_2x2_x{x}_y{y}.pgm", "Y0{y}X0{x}.pgm", "t_{x}_{y}.pgm",
                            "{x}/{y}.pgm", "row{y}-col{x}.pgm", "t_x{minus}_z{y}.pgm"):
                with self.subTest(side=side, step=step, pattern=pattern):
                    maps = self.pieces(pattern, side, step)
                    edges = ["--edges", "shared"] if step == 19 else []
                    self.assertEqual(self.bake(*maps, *self.OPTIONS, *edges), expected)

    def test_edges_that_happen_to_match_are_not_merged_on_a_guess(self):
        for side, value in (20, lambda c, r: 7 * r), (21, lambda c, r: 5):
            maps = self.pieces("x{x}_y{y}.pgm", side, side, value)
            self.assert_refused(2, "--edges shared|abutting", "bake", *maps, *self.OPTIONS,
                                "-o", "w.terrain")
            self.assertEqual(self.bake(*maps, *self.OPTIONS, "--edges", "abutting"), self.bake(
                self.pgm("whole.pgm", 3 * side, 2 * side, value), *self.OPTIONS))

    def test_options_apply_to_the_whole_world(self):
        whole = self.pgm("whole.pgm", 61, 41, hills)
        holes = self.pgm("holes.pgm", 60, 40, lambda c, r: (c + 3 * r) % 7)
        materials = self.pgm("materials.pgm", 61, 41, lambda c, r: c + r)
        options = [*self.OPTIONS, "--flip-rows", "--origin", "5,-9", "--spacing", "2,3", "--up", "y",
                   "--holes", holes, "--materials", materials]
        expected = self.bake(whole, *options)
        self.assertEqual(self.bake(*self.pieces("x{x}_y{y}.pgm", 21, 20), *options), expected)
        self.assertEqual(
            self.bake(*self.pieces("u_x{x}_y{up}.pgm", 21, 20), *options, "--flip-name-y"), expected)

    def test_georeferenced_maps_place_themselves(self):
        def grid(name, column, row, columns, rows):
            values = [[hills(column + c, row + r) for c in range(columns)]
                      for r in reversed(range(rows))]
            return self.ascii_grid(name, values, (5000 + 10 * column, 700 + 10 * row))

        maps = [grid("c.asc", 15, 9, 25, 21), grid("a.asc", 0, 0, 40, 9), grid("b.asc", 0, 7, 18, 23)]
        whole = grid("whole.asc", 0, 0, 40, 30)
        for options in [], ["--up", "y"], ["--flip-rows"], ["--up", "y", "--spacing", 4]:
            with self.subTest(options):
                self.assertEqual(self.bake(*maps, "--tile", 16, *options),
                                 self.bake(whole, "--tile", 16, *options))

    def test_ground_that_no_map_covers_is_void_and_takes_no_room(self):
        maps = [self.pgm(f"x{x}_y{x}.pgm", 17, 17, lambda c, r: 0) for x in (0, 30)]
        # The header, the index, and floats for the two tiles and the six that share their edges.
        self.assertEqual(len(self.bake(*maps, *self.OPTIONS, "--uncompressed")),
                         120 + 31 * 31 * 32 + 8 * 1160)
        self.assertEqual(self.heights_at((16, 16), (16.5, 16.5), (250, 9), (490, 490)),
                         [0, None, None, 0])
        self.assertIn(f"voids     {497 * 497 - 2 * 17 * 17}\n", self.output_of("info", "w.terrain"))

    def test_void_tiles_cost_no_memory(self):
        maps = [self.pgm(f"x{place}_y{place}.pgm", 17, 17, lambda c, r: 5) for place in (0, 3000)]
        for tile in 1024, 256:
            self.bake(*maps, "--height-scale", 1, "--tile", tile)
            row = numbers(self.output_of("ground", "w.terrain", "--memory", "48M",
                                         table="24000,24000,5\n"))[0]
            self.assertEqual(row[3:6], [16, 16, 5])

    def test_seams_that_disagree_are_reported_and_need_a_tolerance(self):
        left = self.pgm("x0_y0.pgm", 17, 33, lambda c, r: 100)
        right = self.pgm("x1_y0.pgm", 17, 33, lambda c, r: {3: 150, 16: 125}.get(r, 100))
        report = "x0_y0.pgm and x1_y0.pgm disagree at 2 samples, by up to 0.5 at 16,3"
        bake = ["bake", left, right, *self.OPTIONS, "-o", "w.terrain"]
        self.assert_refused(1, report, *bake)
        self.assert_refused(1, report, *bake, "--seam-tolerance", 0.4)
        self.assertFalse((self.folder / "w.terrain").exists())
        self.assertIn(report, self.run_tool(*bake, "--seam-tolerance", 0.5)[1])
        self.assertEqual(self.heights_at((16, 3), (17, 3)), [1, 1.5])

    def test_maps_that_make_no_grid_are_refused(self):
        def refused(status, cause, *arguments):
            self.assert_refused(status, cause, "bake", *arguments, "-o", "w.terrain")

        one = self.pgm("x0_y0.pgm", 9, 9, hills)
        scale = ["--height-scale", 1]
        refused(2, "give --height-range LO,HI or --height-scale S", one)
        refused(2, "power of two", one, *scale, "--tile", 100)
        refused(1, "hill.pgm: it is not georeferenced", one, self.pgm("hill.pgm", 9, 9, hills), *scale)
        refused(1, "same place as x0_y0.pgm", one, self.pgm("t_0_0.pgm", 9, 9, hills), *scale)
        refused(1, "room for 9x9", one, self.pgm("x1_y0.pgm", 9, 8, hills), *scale)
        refused(1, "too far", one, self.pgm("x2000000000_y0.pgm", 9, 9, hills), *scale)
        refused(1, "absent.pgm: cannot open", one, "absent.pgm", *scale)
        grid = self.ascii_grid("a.asc", [[1, 2], [3, 4]])
        refused(1, "only one is georeferenced", grid, one, *scale)
        refused(1, "0.5 of a cell off", grid, self.ascii_grid("b.asc", [[1, 2], [3, 4]], (25, 0)))
        refused(1, "its spacing is 5", grid, self.ascii_grid("c.asc", [[1, 2], [3, 4]], cell=5))
        self.assert_refused(2, "name the output .terrain", "bake", "-o", one, grid)

    def test_a_bake_is_compressed_unless_asked_and_converts_either_way(self):
        ramp = self.raw_map("long", 40, 30, lambda c, r: c + 10 * r)
        plain = self.bake(*ramp, "--uncompressed", output="plain.terrain")
        compressed = self.bake(*ramp)
        self.assertLess(len(compressed), len(plain) / 10)
        self.assertEqual(self.bake("w.terrain", "--uncompressed", output="back.terrain"), plain)
        self.assertEqual(self.bake("plain.terrain", output="again.terrain"), compressed)

    def test_a_bake_that_is_killed_or_runs_out_of_disk_leaves_the_earlier_file_whole(self):
        earlier = self.bake(*self.ramp)
        with (self.folder / "huge.r16").open("wb") as file:
            file.truncate(2 * 65537 * 65537)
        bake = ["bake", "huge.r16", *self.OPTIONS[:2], "--tile", 64, "-o", "w.terrain"]
        self.run_tool(*bake, "--uncompressed", status=1, preexec_fn=lambda: resource.setrlimit(
            resource.RLIMIT_FSIZE, (10 << 20, 10 << 20)))
        self.assertEqual(list(self.folder.glob(".terrain*")), [])

        # The system kills it once it has worked for a second, a fraction of what it needs. Voids
        # spare the disk.
        self.run_tool(*bake, "--nodata", 0, status=-signal.SIGKILL,
                      preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (1, 1)))
        self.assertEqual((self.folder / "w.terrain").read_bytes(), earlier)


class BakedMapTest(WorldTest):
    """Each command on a world of 9 x 8 tiles, with room for all of them or for a third."""

    def prepare(self, *options):
        holes = self.pgm("holes.pgm", 140, 120, lambda c, r: (c // 3 + 5 * (r // 3)) % 23)
        self.source = [self.pgm("m.pgm", 141, 121, hills), "--height-scale", 0.004, "--holes", holes,
                       *options]
        self.bake(*self.source, "--tile", 16)

    def assert_same(self, command, *arguments, table=""):
        expected = self.run_tool(command, *self.source, *arguments, table=table)
        for memory in "1G", "160K":
            actual = self.run_tool(command, "w.terrain", "--memory", memory, *arguments, table=table)
            self.assertTrue(actual == expected, (command, arguments, memory))

    @staticmethod
    def table(rows, *ranges):
        draw = random.Random(1).uniform
        return "".join(",".join(f"{draw(*span):.2f}" for span in ranges) + "\n" for _ in range(rows))

    def test_tables_come_out_the_same_and_in_order(self):
        x, y, z, aside, down = (-3, 143), (-3, 123), (8, 22), (-25, 25), (-9, 2)
        for up in "z", "y":
            self.prepare("--up", up)
            point = (x, y, z) if up == "z" else (x, z, y)
            delta = (aside, aside, down) if up == "z" else (aside, down, aside)
            points = self.table(25_000, x, y) + "# a comment\n16,16\nnan,1\n140,120\n"
            self.assert_same("sample", "--fields", "height,normal,status", table=points)
            self.assert_same("sample", "--method", "bilinear", "--clamp", table=self.table(500, x, y))
            self.assert_same("ground", table=self.table(500, *point))
            self.assert_same("ground", "--mode", "vertical", "--radius", 3, table=self.table(300, *point))
            self.assert_same("cast", table=self.table(500, *point, *delta))
            self.assert_same("cast", "--radius", 2, table=self.table(300, *point, *delta))

    def test_a_cells_material_is_sampled_as_a_whole_number(self):
        self.prepare("--materials", self.pgm("materials.pgm", 140, 120, lambda c, r: c + r // 2))
        for source in self.source, ["w.terrain", "--memory", "160K"]:
            self.assertEqual(
                self.output_of("sample", *source, "--fields", "material", "--precision", 2,
                               table="100.5,91.5\n1,1\n4.5,0.5\n-1,0\n"),
                "100.5,91.5,145\n1,1,\n4.5,0.5,4\n-1,0,\n")

    def test_meshes_and_pictures_come_out_the_same(self):
        self.prepare()
        self.assert_same("mesh", "--cells", "16,30,48,30", "--format", "ply", "-o", "-")
        self.assert_same("render", "--size", 100, "-o", "-")

    def test_a_long_ray_loads_only_the_tiles_along_it(self):
        self.prepare()
        self.assert_same("cast", table="-1e6,40,99,2e6,0,0\n1,1,99,138,118,0\n")

    def test_a_typed_row_is_answered_at_once(self):
        self.prepare()
        process = self.start("sample", "w.terrain", "--memory", "160K", bufsize=0)
        for x, y in (4, 4), (100, 91):
            process.stdin.write(f"{x},{y}\n".encode())
            self.assert_close(numbers(process.stdout.readline().decode())[0],
                              [x, y, 0.004 * hills(x, y)])

    def test_rows_before_a_malformed_one_come_out(self):
        self.prepare()
        output, errors = self.run_tool("sample", "w.terrain", "--memory", "160K",
                                       table="4,4\n100,91\n5,oops\n", status=1)
        self.assertEqual(len(numbers(output)), 2)
        self.assertIn(":3:", errors)

    def test_what_cannot_be_done_says_why(self):
        self.prepare()
        small = ["w.terrain", "--memory", "64K"]
        self.assert_refused(1, "give more --memory", "mesh", *small, "-o", "m.obj")
        self.assert_refused(1, "the row at 70,60 needs", "ground", *small, table="70,60,500\n")
        self.assert_refused(2, "such as 512M", "info", "w.terrain", "--memory", 512)
        self.assert_refused(2, "leave out --spacing", "info", "w.terrain", "--spacing", 2)
        file = self.folder / "w.terrain"
        file.write_bytes(file.read_bytes()[:-9] + b"different")
        self.assert_refused(1, "w.terrain: the file is damaged: tile (8,7)", "sample", "w.terrain",
                            table="139,119\n")


if __name__ == "__main__":
    unittest.main()
