import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import terrain
from terrain import Status, Terrain, TerrainError


@pytest.mark.parametrize("dtype", ["u1", "u2", "i2", "i8", "f4", "f8", ">u2"])
def test_heights_follow_the_layout_for_every_sample_type(samples, points, dtype):
    land = Terrain.from_samples(np.asfortranarray(samples, dtype), spacing=(2, 4),
                                origin=(100, -50), height_scale=0.5, height_offset=7)
    xs, ys = points.T
    assert_allclose(land.heights_at(100 + 2 * xs, 4 * ys - 50), 7 + xs + 1.5 * ys, atol=1e-4)
    assert land.extent == (100, -50, 158, 26)
    assert land.height_range == (7, 7 + 115 / 2)
    assert (land.shape, land.layout.spacing, land.layout.units) == ((20, 30), (2, 4), "uniform")


@pytest.mark.parametrize("make", [Terrain.from_samples, Terrain.load])
@pytest.mark.parametrize("dtype", ["u2", "i2", "i4", "f8"])
def test_masked_samples_are_voids(samples, make, dtype):
    masked = np.ma.masked_equal(samples.astype(dtype), 5)
    assert_array_equal(make(masked).heights, np.where(samples == 5, np.nan, samples))


def test_no_sample_is_taken_for_the_mark_of_a_void():
    ends = np.ma.array([[0, 65535], [7, 8]], "u2", mask=[[0, 0], [1, 0]])
    assert_array_equal(Terrain.from_samples(ends).heights, [[0, 65535], [np.nan, 8]])
    assert_array_equal(Terrain.from_samples(ends, nodata=8).heights, [[0, 65535], [np.nan] * 2])
    lowest = np.finfo(float).min
    land = Terrain.from_samples([[1, lowest], [2, 3]], nodata=lowest)
    assert_array_equal(land.heights, [[1, np.nan], [2, 3]])


@pytest.mark.parametrize("diagonal, middles", [
    ("main", [[0, 1], [1, 0]]), ("anti", [[1, 0], [0, 1]]), ("checker", [[0, 0], [0, 0]]),
    ("rows", [[0, 1], [0, 1]])])
def test_each_diagonal_joins_its_corners(diagonal, middles):
    land = Terrain.from_samples([[0, 1, 0], [1, 0, 1], [0, 1, 0]], diagonal=diagonal)
    assert_array_equal(land.heights_at([0.5, 1.5], [[0.5], [1.5]]), middles)
    assert land.layout.diagonal == diagonal


@pytest.mark.parametrize("raw_type, dtype", [
    ("u8", "u1"), ("u16", "<u2"), ("u16be", ">u2"), ("i16", "<i2"), ("f32", "<f4"),
    ("i16be", ">i2"), ("f32be", ">f4")])
def test_each_raw_type_is_read(samples, raw_type, dtype):
    values = samples - 50 if np.dtype(dtype).kind == "i" else samples
    land = Terrain.from_bytes(values.astype(dtype).tobytes(), raw_size=(30, 20), raw_type=raw_type,
                              flip_rows=True, nodata=values[0, 0], store_floats=True)
    assert_array_equal(land.heights[::-1], np.where(samples == 0, np.nan, values))
    assert land.samples[...].dtype == "f4"


def test_the_options_of_pictures_apply(tmp_path):
    ground, mask = tmp_path / "ground.ppm", tmp_path / "mask.ppm"
    ground.write_text("P3 3 3 255" + " 128 51 0" * 9 + "\n")
    mask.write_text("P3 2 2 255" + " 9 0 9  9 7 0" * 2 + "\n")
    tga = bytes([0, 0, 2, *[0] * 9, 2, 0, 2, 0, 24, 0]) + bytes([0, 51, 128]) * 4
    assert Terrain.from_bytes(tga, "tile.tga", encoding="terrarium").height_at(1, 1) == 51
    land = Terrain.load(ground, channel="g", height_range=(0, 10), holes=mask, materials=mask,
                        mask_channel="g", up="y")
    assert_allclose(land.heights_at([0.5, 1.5], 0.5), [np.nan, 2])
    assert land.raycasts((1.5, 9, 0.5), (0, -9, 0))["material"] == 7
    with pytest.raises(TerrainError, match="mask_channel="):
        Terrain.load(ground, channel="g", holes=mask)


def test_a_height_range_spans_an_arrays_own_type():
    assert Terrain.load(np.full((2, 2), 51, "u1"), height_range=(0, 10)).height_at(0, 0) == 2
    with pytest.raises(terrain.ArgumentError, match="height_scale="):
        Terrain.load(np.full((2, 2), 51, "i4"), height_range=(0, 10))


def test_a_preset_places_the_map(checkout):
    island = checkout / "heightmap_data" / "island.png"
    land = Terrain.load(island, preset="unity", preset_size=(1024, 60, 256),
                        preset_position=(10, 0, 20))
    assert (land.extent, land.layout.up) == ((10, 20, 1034, 276), "y")
    with pytest.raises(TerrainError, match="takes preset_size=, not preset_scale="):
        Terrain.load(island, preset="unity", preset_scale=(1, 2, 3))
    with pytest.raises(TerrainError, match="^preset_bounds= needs preset=$"):
        Terrain.load(island, preset_bounds=(0, 1))


def test_errors_have_their_kind_and_name_the_keyword_that_helps(samples, tmp_path):
    path = tmp_path / "plane.raw"
    samples.astype("u2").tofile(path)
    for call, error, cause in [
        (lambda: Terrain.load("nöwhere%s.png"), FileNotFoundError, "nöwhere%s.png"),
        (lambda: Terrain.load(path), TerrainError, "give raw_size= or raw_type=,"),
        (lambda: Terrain.load(path, raw_size=(30, 20), max_samples=9), TerrainError,
         "max_samples="),
        (lambda: Terrain.load(path, raw_size=(30.5, 20)), TerrainError, "raw_size"),
        (lambda: Terrain.load(path, scale=2), TypeError, "height_scale"),
        (lambda: Terrain.load(path, up="x"), ValueError, "z, y"),
        (lambda: Terrain.from_samples(samples, spacing=(0, 1)), ValueError, "spacing"),
        (lambda: Terrain.from_samples(samples[0]), ValueError, "rows and columns"),
        (lambda: Terrain.from_samples(samples, crs="EPSG:4326"), TerrainError, "Terrain.load"),
        (lambda: Terrain.load(samples, crs="EPSG:4326"), TerrainError, "first_row="),
        (lambda: Terrain.load(path, first_row="north"), TerrainError, "flip_rows="),
        (lambda: Terrain.load([[1, 2], [3, 4]]), TerrainError, "a path or a NumPy array"),
        (lambda: Terrain(path), TypeError, "Terrain.load"),
    ]:
        with pytest.raises(error, match=cause):
            call()


def test_slopes_and_shapes_are_right_or_refused(tmp_path):
    grid = tmp_path / "a.asc"
    grid.write_text("ncols 2 nrows 2 xllcenter 7 yllcenter 0 cellsize 0.001\n0 111.32\n0 111.32")
    unknown, degrees = Terrain.load(grid), Terrain.load(grid, crs="EPSG:4326")
    above, down = (7, 0, 200), (0, 0, -400)
    assert_allclose(unknown.heights_at(7.0005, 0), 55.66, atol=1e-3)
    assert_allclose(degrees.slopes_at(7, 0), 45, atol=1e-3)
    for call in (lambda land: land.surfaces_at(7, 0), lambda land: land.slopes_at(7, 0),
                 lambda land: land.smooth_normals_at(7, 0), lambda land: land.viewshed(7, 0),
                 lambda land: land.sight_clearances(above, above)):
        call(degrees)
        with pytest.raises(TerrainError, match="crs="):
            call(unknown)
    for call in (lambda land: land.raycasts(above, down), lambda land: land.closest_points(above),
                 lambda land: land.rests_at(7, 0, 1), lambda land: land.place_characters(7, 0),
                 lambda land: land.raise_ground(terrain.Brush(7, 0, 1), 1), Terrain.mesh,
                 terrain.WalkableGround):
        with pytest.raises(TerrainError, match="metric="):
            call(degrees)
    metric = Terrain.load(grid, crs="EPSG:4326", metric=True)
    assert_allclose(metric.raycasts((0, 0, 200), down)["point"][2], 55.66, atol=1e-3)


@pytest.mark.parametrize("crs", [None, "EPSG:32612"])
def test_heights_are_loaded_back_the_same_way_up(plane, samples, crs):
    for source, first_row in (plane.heights, None), (samples, "south"), (samples[::-1], "north"):
        assert_array_equal(Terrain.load(source, crs=crs, first_row=first_row, spacing=1,
                                        origin=(5e5, 0)).heights, samples)


def test_an_array_is_georeferenced_with_north_first():
    land = Terrain.load(np.float32([[9, 9], [1, 1]]), crs="EPSG:32612", spacing=10,
                        origin=(500_000, 0), first_row="north")
    assert_array_equal(land.heights_at(500_000, [0, 10]), [1, 9])
    assert "UTM zone 12N" in land.layout.georeference.system_name
    # The zone's central meridian is 111° west, and has the easting 500,000.
    onto = terrain.Transform("EPSG:4326", land)
    assert_allclose(onto.forward(-111, [0, 99]), [[500_000, np.nan], [0, np.nan]], atol=1e-6)
    assert_allclose(onto.backward(500_000, 0), (-111, 0), atol=1e-9)


def test_a_baked_world_is_streamed_edited_and_saved(tmp_path):
    rows, columns = np.mgrid[:65, :65]
    for part in 0, 1:
        (columns + 64 * part + rows).astype("<u2").tofile(tmp_path / f"map_x{part}_y0.r16")
    baked = tmp_path / "world.terrain"
    assert terrain.bake(tmp_path.glob("*.r16"), baked, tile_cells=16, height_scale=0.25) == []

    world = Terrain.open(baked, radius=8)
    world.raise_ground(terrain.Brush(100, 8, 3), 2)
    ground = terrain.WalkableGround(world)
    assert world.statuses_at(8, 8) == Status.NOT_LOADED
    assert world.stream((8, 8, 0)) == (0, 0, 0)
    assert_array_equal(world.heights_at([8, 100], 8), [4, np.nan])
    assert ground.route((4, 4, 0), (12, 12, 0))
    world.save(tmp_path / "saved.terrain")
    assert Terrain.load(tmp_path / "saved.terrain").height_at(100, 8) == 27 + 2
    with pytest.raises(TypeError, match="save it"):
        world.copy()


def test_a_map_in_another_format_is_not_overwritten(plane, tmp_path):
    source = tmp_path / "map.r16"
    source.write_bytes(bytes(18))
    for write in plane.save, lambda path: terrain.bake(source, path):
        with pytest.raises(terrain.ArgumentError, match=r"name it \.terrain"):
            write(source)
    assert source.read_bytes() == bytes(18)


def test_a_mesh_has_the_triangles_that_are_not_cut_out(plane, tmp_path):
    plane.hole_halves[0, 0] = terrain.Hole.HALF_0
    mesh = plane.mesh((0, 0, 3, 2))
    assert mesh.triangles.shape == (11, 3)
    assert_array_equal(mesh.positions @ (2, 3, -1), 0)
    plane.save_mesh(tmp_path / "plane.OBJ")
    assert (tmp_path / "plane.OBJ").read_text().count("\nf ") == 2 * 29 * 19 - 1
