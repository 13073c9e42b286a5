"""The C interface from ctypes, on the plane z = 2x + 3y, where every answer is known."""

import tempfile
import unittest
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import terrain
from terrain import Terrain, TerrainError

ROWS, COLUMNS = np.mgrid[:20, :30]
SAMPLES = 2 * COLUMNS + 3 * ROWS
ISLAND = Path(__file__).resolve().parents[2] / "heightmap_data" / "island.png"


class PythonTest(unittest.TestCase):
    def setUp(self):
        self.plane = Terrain.from_samples(SAMPLES)
        self.points = np.random.default_rng(1).uniform(0, (29, 19), (1000, 2))

    def test_heights_follow_the_layout_for_every_sample_type(self):
        xs, ys = self.points.T
        for dtype in ("u2", "i2", "f4", "f8", ">u2"):
            ground = Terrain.from_samples(np.asfortranarray(SAMPLES, dtype), spacing=(2, 4),
                                          origin=(100, -50), height_scale=0.5)
            heights = ground.heights_at(100 + 2 * xs, 4 * ys - 50)
            assert_allclose(heights, xs + 1.5 * ys, atol=1e-4)

    def test_coordinates_may_have_any_type_shape_and_order(self):
        for points in (self.points, self.points[::-3], self.points.astype("f4"),
                       self.points.astype(int), self.points.reshape(10, 100, 2), self.points[:0]):
            heights = self.plane.heights_at(points[..., 0], points[..., 1])
            assert_allclose(heights, points @ (2, 3), atol=1e-4)
        assert_array_equal(self.plane.heights_at([1, 2], 5), [17, 19])

    def test_normals_and_rays_are_right_or_refused_with_the_option_that_helps(self):
        with tempfile.TemporaryDirectory() as folder:
            grid = Path(folder) / "a.asc"
            grid.write_text("ncols 2 nrows 2 xllcenter 7 yllcenter 0 cellsize 0.001\n0 111.32\n0 111.32")
            with self.assertRaisesRegex(TerrainError, "crs="):
                Terrain.load(grid).surfaces_at(7, 0)
            degrees = Terrain.load(grid, crs="EPSG:4326")
            assert_allclose(degrees.surfaces_at(7, 0)[1], (-0.5**0.5, 0, 0.5**0.5), atol=1e-5)
            with self.assertRaisesRegex(TerrainError, "metric="):
                degrees.raycasts((7, 0, 200), (0, 0, -400))
            metric = Terrain.load(grid, crs="EPSG:4326", metric=True)
            assert_allclose(metric.raycasts((0, 0, 200), (0, 0, -400))["point"][2], 55.66, atol=1e-3)

    def test_heights_go_into_an_array_only_if_it_fits(self):
        out = np.zeros(4, "f4")
        self.plane.heights_at([1, 2], 5, out=out[:2])
        for unfit in (out, out[::2], np.zeros(2)):
            with self.assertRaisesRegex(ValueError, "float32"):
                self.plane.heights_at([3, 4], 5, out=unfit)
        assert_array_equal(out, [17, 19, 0, 0])

    def test_a_miss_is_nan(self):
        assert_array_equal(self.plane.heights_at([-1, 1, np.nan], [0, 1, 0]), [np.nan, 5, np.nan])

    def test_normals_are_those_of_the_plane(self):
        _, normals = self.plane.surfaces_at(*self.points.T)
        assert_allclose(normals, np.tile([-2, -3, 1] / np.sqrt(14), (1000, 1)), atol=1e-6)

    def test_rays_hit_or_stay_clear(self):
        hits = self.plane.raycasts((10, 10, 100), [(0, 0, -200), (0, 0, -10), (np.nan, 0, 0)])
        assert_array_equal(hits["status"], [terrain.OK, terrain.CLEAR, -1])
        assert_allclose(hits["point"][0], (10, 10, 50))
        assert_allclose(hits["fraction"][0], 0.25)

    def test_load_options_apply(self):
        values = Terrain.load(ISLAND).heights_at(215, 310)
        metres = Terrain.load(ISLAND, height_range=(0, 120), spacing=(2, 2)).heights_at(430, 620)
        assert_allclose(metres, values / 65535 * 120, rtol=1e-6)

    def test_an_error_names_keywords_that_mend_it(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "plane.raw"
            SAMPLES.astype(">u2").tofile(path)
            with self.assertRaisesRegex(TerrainError, "give raw_size= or raw_type=,"):
                Terrain.load(path)
            plane = Terrain.load(path, raw_size=(30, 20), raw_type="u16be", height_scale=2)
            self.assertEqual(plane.heights_at(1, 5), 34)
            with self.assertRaisesRegex(TerrainError, "takes preset_size=, not preset_scale="):
                Terrain.load(ISLAND, preset="unity", preset_scale=(1, 2, 3))

    def test_a_presets_option_without_a_preset_names_both(self):
        for name in "preset_size", "preset_scale", "preset_position", "preset_bounds":
            with self.assertRaisesRegex(TerrainError, f"^{name}= needs preset=$"):
                Terrain.load(ISLAND, **{name: 1})

    def test_masks_cut_holes_and_give_materials(self):
        with tempfile.TemporaryDirectory() as folder:
            ground, mask = Path(folder) / "ground.pgm", Path(folder) / "mask.ppm"
            ground.write_text("P2 3 3 255" + " 5" * 9 + "\n")
            mask.write_text("P3 2 2 255" + " 9 0 9  9 7 0" * 2 + "\n")
            masked = Terrain.load(ground, height_scale=1, holes=mask, materials=mask,
                                  mask_channel="g")
            assert_array_equal(masked.heights_at([0.5, 1.5], 0.5), [np.nan, 5])
            self.assertEqual(masked.raycasts([[1.5, 0.5, 9]], [0, 0, -9.0])["material"][0], 7)
            with self.assertRaisesRegex(TerrainError, "mask_channel="):
                Terrain.load(ground, holes=mask)

    def test_errors_name_their_cause(self):
        with self.assertRaisesRegex(TerrainError, "nöwhere.png"):
            Terrain.load("nöwhere.png")
        with self.assertRaisesRegex(TerrainError, "spacing"):
            Terrain.from_samples(SAMPLES, spacing=(0, 1))


if __name__ == "__main__":
    unittest.main()
