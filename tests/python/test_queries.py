"""Each query takes its arguments in the right places, and returns the right fields."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import terrain
from terrain import Status, Terrain, Visibility

NORMAL = np.array([-2, -3, 1]) / np.sqrt(14)
QUARTER_TURN = (0, 0, 0.5**0.5, 0.5**0.5)


def close(actual, expected):
    assert_allclose(actual, np.broadcast_to(expected, np.shape(actual)), atol=2e-3)


def test_normals_and_slopes_are_those_of_the_plane(plane, points):
    close(plane.surfaces_at(*points.T)[1], NORMAL)
    close(plane.smooth_normals_at(*points.T), NORMAL)
    close(plane.slopes_at(*points.T), np.degrees(np.arccos(NORMAL[2])))


def test_the_three_methods_differ_within_a_cell():
    land = Terrain.from_samples([[0, 0], [0, 16]])
    heights = [land.heights_at(0.75, 0.75, method=m) for m in ("triangle", "bilinear", "nearest")]
    assert heights == [12, 9, 16]


def test_triangles_are_found_by_place_by_id_and_by_box(plane):
    plane.materials[2, 1] = 7
    found = plane.triangles_at(1.9, 2.1)
    assert (found["id"], found["material"]) == (2 * (2 * 29 + 1), 7)
    assert_array_equal(found["corners"], [(2, 2, 10), (2, 3, 13), (1, 2, 8)])
    assert_array_equal(plane.triangles_of([found["id"]])["corners"][0], found["corners"])
    assert_array_equal(plane.triangles_in_box((1.2, 2.2, 0), (1.8, 2.8, 99))["id"], [118, 119])
    assert_array_equal(plane.height_ranges_in([(1, 1, 2.5, 2), (-9, -9, -8, -8)]),
                       [(5, 11), (np.nan, np.nan)])


def test_points_and_shapes_find_the_nearest_ground(plane):
    foot = np.array([10, 10, 50])
    found = plane.closest_points([foot + 2 * NORMAL, foot - NORMAL])
    close(found["point"], foot)
    close(found["distance"], [2, -1])
    dropped = plane.ground([(10, 10, 53), (10, 10, 60)], "vertical", max_distance=5)
    assert_array_equal(dropped["point"], [foot, [np.nan] * 3])
    assert_array_equal(dropped["status"], [Status.OK, Status.TOO_FAR])
    close(plane.rests_at(10, 10, 1)["height"], 50 + np.sqrt(14) - 1)
    close(plane.overlap_spheres([foot + NORMAL / 4, foot + 2 * NORMAL], 1)["depth"], [0.75, np.nan])
    close(plane.overlap_capsules(foot + 3 * NORMAL, foot + NORMAL / 4, 1)["depth"], 0.75)


def test_many_rests_with_y_up_keep_their_order_and_their_misses():
    ramp = terrain.Terrain.from_samples(np.tile(np.arange(40.0), (40, 1)).T, up="y")
    zs = np.append(np.linspace(2, 37, 600), -5)
    rests = ramp.rests_at(9, zs, 1)
    close(rests["height"], np.append(zs[:-1] + np.sqrt(2) - 1, np.nan))
    assert rests["status"][-1] == Status.OUTSIDE


def test_a_cast_that_misses_has_no_numbers(plane):
    hits = plane.raycasts((10, 10, 100), [(0, 0, -200), (0, 0, -10), (np.nan, 0, 0)])
    assert_array_equal(hits["status"], [terrain.OK, terrain.CLEAR, terrain.INVALID])
    assert_array_equal(hits["fraction"], [0.25, np.nan, np.nan])
    close(hits["normal"][0], NORMAL)
    assert np.isnan(hits["point"][1:]).all() and np.isnan(hits["normal"][1:]).all()


def test_one_result_is_false_if_it_is_a_miss(plane):
    hits = plane.raycasts((10, 10, 100), [(0, 0, -200), (0, 0, -10), (np.nan, 0, 0)])
    assert [bool(hit) for hit in pickle.loads(pickle.dumps(hits))] == [True, False, False]
    assert plane.closest_points((10, 10, 100))
    assert not plane.place_characters(-9, -9)
    assert not plane.raycasts((10, 10, 100), (0, 0, 1))


def test_shapes_and_arcs_meet_level_ground(level):
    close(level.cast_spheres((9, 9, 10), 1, (0, 0, -8))["fraction"], 0.5)
    close(level.cast_capsules((9, 9, 10), (12, 9, 8), 1, (0, 0, -8))["point"], (12, 9, 5))
    close(level.cast_arcs((9, 9, 10), (3, 0, 0), 2, gravity=10)["point"], (12, 9, 5))
    ways = level.launches_to((9, 9, 5), [(14, 9, 5), (39, 9, 5)], 10, gravity=10)
    close(ways["high"]["velocity"][0],
          10 * np.array([np.cos(np.radians(75)), 0, np.sin(np.radians(75))]))
    assert (ways["low"]["path"][0], ways["status"][1]) == (Status.CLEAR, Status.TOO_FAR)
    assert level.raycasts((9, 9, 0), (1, 0, 0))["started_inside"]
    assert level.raycasts((9, 9, 0), (1, 0, 0), underground=np.True_)["status"] == Status.CLEAR


def test_a_wall_blocks_the_view(walled):
    eye, targets = (10, 10, 7), [(15, 10, 7), (30, 10, 7), (np.nan, 0, 0)]
    for query in walled.lines_of_sight, walled.curved_lines_of_sight:
        statuses = np.empty(3, np.uint8)
        assert query(eye, targets, statuses=statuses).tolist() == [True, False, False]
        assert_array_equal(statuses, [Status.CLEAR, Status.OK, Status.INVALID])
    close(walled.sight_clearances(eye, targets), [2, -8, np.nan])
    close(walled.sight_clearances((0, 35, 7), (40, 35, 7), curvature=0.001), 2 - 0.001 * 20**2 / 2)
    assert_array_equal(walled.ground_along([eye, (-9, 0, 0)], (-5, 0, 0)),
                       [Status.OK, Status.OUTSIDE])


def test_a_viewshed_is_a_sight_line_to_each_sample(walled):
    rows, columns = np.indices(walled.shape)
    targets = np.stack([columns, rows, walled.heights[...] + 1], axis=-1)
    clear = walled.lines_of_sight((10, 12, 7), targets)
    seen = walled.viewshed(10, 12, eye=2, target=1)
    assert_array_equal(seen, clear * Visibility.VISIBLE)
    assert clear[10, 15] and not clear[10, 25]
    window = terrain.Window(15, 2, 10, 5)
    assert_array_equal(walled.viewshed(10, 12, eye=2, target=1, window=window), seen[window.slices])
    close(walled.least_visible_heights(10, 12, eye=2)[12, [15, 30]], [0, 18])

    merged, statuses = walled.viewsheds([10, 30, -1], 12, eye=2, target=1, threads=2)
    assert_array_equal(merged, seen | walled.viewshed(30, 12, eye=2, target=1))
    assert_array_equal(statuses, [Status.OK, Status.OK, Status.OUTSIDE])
    near = {"radius": 5, "window": (8, 9, 15, 6)}
    assert_array_equal(walled.viewsheds([10, 21, 30, 1], 12, **near)[0],
                       walled.viewshed(10, 12, **near) | walled.viewshed(21, 12, **near))
    with pytest.raises(terrain.TerrainError):
        walled.viewshed(-1, 12)


def test_the_horizon_of_a_georeferenced_sea_is_five_kilometres_away():
    sea = Terrain.load(np.zeros((3, 101), "f4"), crs="EPSG:32612", spacing=100, origin=(5e5, 0),
                       first_row="north")
    horizon = np.sqrt(2 * 1.7 * 6.378e6 / (1 - 1 / 7))
    assert abs(np.count_nonzero(sea.viewshed(5e5, 100)[1]) * 100 - horizon) < 200
    assert sea.viewshed(5e5, 100, curvature=0).all()


@pytest.mark.parametrize("threads", [1, 2])
def test_scans_place_a_pattern_at_each_pose(plane, points, threads):
    xs, ys = (points / 2 + 2).T
    positions = np.column_stack([xs, ys, 2 * xs + 3 * ys + 6])
    out = np.empty((1000, 2, 2), "f4")[:, 0]
    for given in None, out:
        statuses = np.empty((1000, 2), np.uint8)
        heights = plane.scan_heights(positions, [(1, 0, 0), (99, 0, 0)], QUARTER_TURN, out=given,
                                     statuses=statuses, threads=threads)
        close(heights[:, 0], 2 * xs + 3 * (ys + 1))
        assert np.isnan(heights[:, 1]).all() and (statuses == [Status.OK, Status.OUTSIDE]).all()
    fan = [(0, 0, -10), (4, 0, 0), (0, 0, 1)]
    close(plane.scan_ranges(positions, fan, fallback=50, threads=threads), [6, 3, 50])
    close(plane.scan_rays(positions, fan, origins=(0, 0, -2))["fraction"], [0.4, 0.5, np.nan])


def test_bodies_are_posed_on_a_ramp():
    ramp = Terrain.from_samples(np.tile(np.arange(20) / 4, (20, 1)))
    normal, angle = np.array([-1, 0, 4]) / np.sqrt(17), np.arctan(1 / 4)
    tilt = (0, -np.sin(angle / 2), 0, np.cos(angle / 2))
    close(ramp.align_to_ground(normal), tilt)
    close(ramp.align_to_ground(normal, [(1, 0, 0), (0, 0, 1)]), [tilt, [np.nan] * 4])
    drop, feet = ramp.place_feet((8, 8, 2), [(7, 8, 2), (9, 8, 2)])
    close(drop, 0.25)
    close(feet["target"][:, 2], [1.75, 2.25])
    wheels = [(1, 1, 0), (1, -1, 0), (-1, 1, 0), (-1, -1, 0)]
    poses, gaps = ramp.resting_poses([8, -9], 8, (1, 0, 0), wheels)
    close(poses["position"], [(8, 8, 2), [np.nan] * 3])
    close(poses["tilt"][0], tilt)
    close(gaps, [[0], [np.nan]])
