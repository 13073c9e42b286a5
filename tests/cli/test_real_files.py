"""Real maps and tables from TERRAIN_CORPUS_DIR, and the real GDAL and GMT where installed."""

import csv
import io
import itertools
import os
import random
import shutil
import subprocess
import unittest
from pathlib import Path

from tool import ToolTest, numbers

CORPUS = Path(os.environ.get("TERRAIN_CORPUS_DIR", "")).resolve()
WORLD = CORPUS / "maps" / "etopo1_1deg.tif"


@unittest.skipUnless(os.environ.get("TERRAIN_CORPUS_DIR"), "TERRAIN_CORPUS_DIR is not set")
class Corpus(ToolTest):
    def test_every_expected_height_is_met(self):
        rows = list(csv.DictReader(io.StringIO((CORPUS / "expected.csv").read_text())))
        self.assertGreater(len(rows), 0)
        for (name, options), group in itertools.groupby(rows, lambda r: (r["file"], r["options"])):
            with self.subTest(name=name, options=options):
                self.check_rows(name, options.split(), list(group))

    def check_rows(self, name, options, rows):
        arguments = ["sample", CORPUS / "maps" / name, *options]
        table = "".join(f"{row['x']},{row['y']}\n" for row in rows)
        if rows[0]["height"] == "refused":
            self.assert_refused(1, name, *arguments, table=table)
            return
        answers = numbers(self.output_of(*arguments, table=table))
        self.assertEqual(len(answers), len(rows))
        for row, (_, _, height) in zip(rows, answers):
            if row["height"] == "none":
                self.assertIsNone(height, row)
            else:
                self.assertAlmostEqual(height, float(row["height"]), msg=row,
                                       delta=float(row["tolerance"]))

    def test_volcanoes_pass_through_and_get_the_height_at_their_place(self):
        path = CORPUS / "points" / "volcanoes.csv"
        text = path.read_bytes().decode("latin-1")
        output, errors = self.run_tool("sample", WORLD, path)
        lines, _, heights = zip(*(line.rpartition(",") for line in output.split("\r\n")))
        self.assertEqual(("\r\n".join(lines).rstrip(), errors), (text.rstrip(), ""))
        places = "".join(f"{row['Longitude']},{row['Latitude']}\n"
                         for row in csv.DictReader(io.StringIO(text, newline="")))
        self.assertEqual(list(heights[1:-1]),
                         self.output_of("sample", WORLD, "--new-only", table=places).split())

    def test_longitudes_wrap_into_the_outer_half_pixel_too(self):
        table = "".join(f"{lon + turn},10\n" for lon in (-70.25, 179.875) for turn in (0, 360, -360))
        heights = self.output_of("sample", WORLD, "--new-only", table=table).split()
        self.assertEqual(heights, heights[:1] * 3 + heights[3:4] * 3)

    def test_a_map_in_degrees_is_refused_where_one_unit_is_needed(self):
        for command, *options in (["ground"], ["cast"], ["mesh", "-o", "m.obj"]):
            self.assert_refused(1, "in degrees", command, WORLD, *options)


class Peers(ToolTest):
    """On a grid with voids, at random points."""

    def setUp(self):
        super().setUp()
        chance = random.Random(1)
        rows = [[-9999 if chance.random() < 0.1 else chance.randrange(1000) for _ in range(12)]
                for _ in range(9)]
        self.grid = self.ascii_grid("grid.asc", rows, corner=(1000, 2000), cell=8)
        points = [(chance.uniform(1004, 1092), chance.uniform(2004, 2068)) for _ in range(500)]
        self.table = "".join(f"{x} {y}\n" for x, y in points)

    def assert_agrees(self, method, *peer):
        theirs = subprocess.run(peer, input=self.table, text=True, capture_output=True, check=True,
                                cwd=self.folder).stdout
        ours = self.output_of("sample", self.grid, "--method", method, "--new-only",
                              table=self.table)
        self.assert_close(*([-9999 if word.lower() == "nan" else float(word) for word in text.split()]
                            for text in (ours, theirs)), tolerance=1e-3)

    @unittest.skipUnless(shutil.which("gdallocationinfo"), "GDAL is not installed")
    def test_nearest_agrees_with_gdal_even_between_pixels(self):
        corners = itertools.product(range(1008, 1096, 8), range(2008, 2072, 8))
        self.table += "".join(f"{x} {y}\n" for x, y in corners)
        self.assert_agrees("nearest", "gdallocationinfo", "-valonly", "-geoloc", self.grid)

    @unittest.skipUnless(shutil.which("gmt"), "GMT is not installed")
    def test_bilinear_and_nearest_agree_with_gmt(self):
        for method, flag in (("bilinear", "-nl"), ("nearest", "-nn")):
            self.assert_agrees(method, "gmt", "grdtrack", f"-G{self.grid}=gd", flag, "-Z", "-N")
