"""The pictures, judged by their pixels."""

import math
import struct
import zlib

from tool import ToolTest

RED, NAVY = (226, 44, 62, 255), (28, 36, 64, 255)


def paeth(left, up, corner):
    return min((left, up, corner), key=lambda near: abs(left + up - corner - near))


def read_png(data):
    """The rows of grey or RGBA pixels of a file with one IDAT chunk."""
    width, height = struct.unpack_from(">II", data, 16)
    packed = zlib.decompress(data[data.index(b"IDAT") + 4:-16])
    size = 4 if data[25] == 6 else 1
    stride, rows, above = size * width + 1, [], [0] * (size * width + size)
    for start in range(0, height * stride, stride):
        line = [0] * size
        for byte in packed[start + 1:start + stride]:
            left, up, corner = line[-size], above[len(line)], above[len(line) - size]
            guess = (0, left, up, (left + up) // 2, paeth(left, up, corner))[packed[start]]
            line.append((byte + guess) % 256)
        rows.append([tuple(line[at:at + size]) for at in range(size, len(line), size)])
        above = line
    return rows


class Render(ToolTest):
    def setUp(self):
        super().setUp()
        self.flat = self.raw_map("flat", 65, 33, lambda c, r: 0)

    def picture(self, *arguments, table=""):
        self.run_tool("render", *arguments, "--size", 64, "-o", "map.png", table=table)
        return read_png((self.folder / "map.png").read_bytes())

    def test_a_map_looks_like_its_file_and_voids_are_transparent(self):
        def top_left_void(c, r):
            return math.nan if (c, r) == (0, 0) else 1
        raw = self.raw_map("void", 4, 4, top_left_void)
        grid = self.ascii_grid("void.asc", [[-9999, 1, 1, 1]] + [[1] * 4] * 3)
        for arguments in (raw, raw + ["--flip-rows"], [grid], [grid, "--up", "y"]):
            rows = self.picture(*arguments)
            self.assertEqual([rows[y][x][3] for y in (2, -3) for x in (2, -3)], [0, 255, 255, 255])

    def test_pixels_are_square(self):
        rows = self.picture(*self.flat, "--spacing", "1,4")
        self.assertEqual((len(rows[0]), len(rows)), (32, 64))

    def test_the_sun_is_in_the_upper_left(self):
        rows = self.picture(*self.raw_map("cone", 9, 9, lambda c, r: -math.hypot(c - 4, r - 4) / 2))
        self.assertGreater(sum(rows[16][16]), sum(rows[47][47]) + 100)

    def test_walkable_ground_is_green_up_to_the_slope_limit(self):
        hill = self.raw_map("hill", 3, 3, lambda c, r: (0, 0.5, 2)[c])
        for limit, expected in ((20, [False, False]), (45, [True, False]), (60, [True, True])):
            row = self.picture(*hill, "--style", "walkable", "--max-slope", limit)[32]
            self.assertEqual([row[x][1] > row[x][0] for x in (16, 48)], expected)

    def test_steeper_ground_is_darker_in_the_slope_style_and_water_is_blue(self):
        hill = self.raw_map("hill", 4, 2, lambda c, r: (0, 0.1, 0.2, 2)[c])
        sea, gentle, steep = self.picture(*hill, "--style", "slope", "--sea-level", 0.1)[10][10::22]
        self.assertGreater(sea[2], sea[0] + 50)
        self.assertGreater(gentle[1], steep[1] + 100)

    def test_points_are_dots_and_grounded_points_have_a_line(self):
        plain = self.picture(*self.flat)
        rows = self.picture(*self.flat, "-", table="x,y,gx,gy\n10.5,8.5,40.5,8.5\n10.5,24.5,,\n")
        self.assertEqual([rows[8][10], rows[8][25], rows[8][40], rows[24][10], rows[24][25]],
                         [RED, NAVY, NAVY, RED, plain[24][25]])

    def test_a_path_joins_its_points_even_beyond_the_picture(self):
        points = "5.5,5.5\n1e9,5.5\n"
        walked = "jump,state,x,y\n" + "".join(f"0,grounded,{row}\n" for row in points.split())
        self.assertEqual(self.picture(*self.flat, "-", "--path", table=points)[5][50], RED)
        self.assertEqual(self.picture(*self.flat, "-", table=walked)[5][50], RED)
        self.assertNotEqual(self.picture(*self.flat, "-", table=points)[5][50], RED)
