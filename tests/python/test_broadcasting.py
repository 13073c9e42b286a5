"""What all queries share: shapes, types, strides, outputs, statuses and threads."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import terrain
from terrain import Status, Terrain


def unaligned(array):
    moved = np.empty(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    moved[...] = array
    return moved


FORMS = {
    "plain": lambda a: a,
    "reversed": lambda a: a[::-3],
    "float32": lambda a: a.astype("f4"),
    "float16": lambda a: a.astype("f2"),
    "integers": lambda a: a.astype(int),
    "swapped": lambda a: a.astype(">f8"),
    "swapped float32": lambda a: a.astype(">f4"),
    "unaligned": unaligned,
    "fortran": np.asfortranarray,
    "three axes": lambda a: a.reshape(10, 100, -1),
    "transposed": lambda a: a.reshape(10, 100, -1).swapaxes(0, 1),
    "repeated": lambda a: np.broadcast_to(a[0], a.shape),
    "empty": lambda a: a[:0],
    "single": lambda a: a[0],
}


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_positions_may_have_any_type_shape_and_order(plane, points, form, threads):
    given = form(points)
    expected = given.astype(float) @ (2, 3)
    heights = plane.heights_at(given[..., 0], given[..., 1], threads=threads)
    assert np.shape(heights) == expected.shape
    assert_allclose(heights, expected, atol=1e-4)

    origins = form(np.column_stack([points, np.full(len(points), 200)]))
    hits = plane.raycasts(origins, np.float32([0, 0, -400]), threads=threads)
    assert hits.shape == expected.shape
    assert_allclose(hits["point"][..., 2], expected, atol=1e-3)


def test_a_row_and_a_column_give_a_grid(plane, samples):
    assert_array_equal(plane.heights_at(np.arange(30), np.arange(20)[:, None]), samples)
    assert_array_equal(plane.heights_at([1, 2], 5), [17, 19])


def test_scalars_give_a_scalar(plane):
    assert isinstance(plane.heights_at(1, 1), np.float32)
    assert plane.height_at(1, np.float32(1)) == 5
    assert np.isnan(plane.height_at(-1, 1))


def test_one_double_among_floats_keeps_its_digits(samples):
    far = Terrain.from_samples(samples, origin=(0, 4e6))
    assert_allclose(far.heights_at(np.float32([1]), 4e6 + 0.1), 2.3, atol=1e-5)
    assert far.raycasts(np.float32([1, 4e6, 9]), np.float32([0, 0, -9]))["point"].dtype == "f4"
    assert far.raycasts(np.float32([1, 4e6, 9]), (0, 0, -9)).dtype == terrain.HIT


@pytest.mark.parametrize("form", ["plain", "reversed", "float32", "integers", "transposed"])
def test_coordinates_are_not_copied(plane, form):
    given = FORMS[form](np.ones((1000, 600)))
    out = np.empty(given.shape, "f4")
    tracemalloc.start()
    plane.heights_at(given, 1, out)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < out.nbytes / 8
    assert (out == 5).all()


def test_states_that_are_stepped_in_place_are_not_copied(level):
    states = level.place_characters(np.full(5000, 9), 9)
    tracemalloc.start()
    level.move_characters(states, (1, 0, 0), 0.1, out=states)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < states.nbytes / 4
    assert_allclose(states["position"][:, 0], 9.1)


def test_a_miss_is_nan_and_has_a_status(plane):
    plane.holes[2, 2] = True
    xs, ys = [1, -1, 2.5, np.nan], [1, 0, 2.5, 0]
    expected = [Status.OK, Status.OUTSIDE, Status.HOLE, Status.OUTSIDE]
    assert_array_equal(plane.statuses_at(xs, ys), expected)
    assert_array_equal(plane.heights_at(xs, ys, fallback=-9), [5, -9, -9, -9])
    for query in plane.heights_at, plane.slopes_at, plane.smooth_normals_at:
        statuses = np.empty(4, np.uint8)
        values = query(xs, ys, statuses=statuses)
        assert_array_equal(statuses, expected)
        assert np.isfinite(values[0]).all() and np.isnan(values[1:]).all()


def test_a_masked_coordinate_misses(plane):
    assert_array_equal(plane.heights_at(np.ma.array([1, 2], mask=[0, 1]), 1), [5, np.nan])
    origins = np.ma.array([[1, 1, 9]] * 2, mask=[[0, 0, 0], [0, 1, 0]])
    assert_array_equal(plane.raycasts(origins, (0, 0, -8))["fraction"], [0.5, np.nan])
    assert_array_equal(plane.raycasts(list(origins), (0, 0, -8))["fraction"], [0.5, np.nan])
    assert_array_equal(plane.raycasts([list(origins)], (0, 0, -8))["fraction"], [[0.5, np.nan]])
    assert np.isnan(terrain.balls(list(origins))["position"][1, 1])


def test_a_lidar_reads_clear_only_where_its_ray_was_cast(level):
    robots = np.ma.masked_equal([[9, 9, 7], [9, -1, 7], [np.nan, 9, 7]], -1)
    fan = np.ma.masked_equal([[0, 0, -4], [0, 0, 4], [-1, 0, -4]], -1)
    for statuses in None, np.empty((3, 3), np.uint8):
        assert_array_equal(level.scan_ranges(robots, fan, fallback=30, statuses=statuses),
                           [[2, 30, np.nan], [np.nan] * 3, [np.nan] * 3])


def test_a_refused_step_leaves_its_output_alone(level):
    for make, step in [
        (terrain.balls, lambda states, out: level.move_balls(states, -1, out=out)),
        (terrain.characters, lambda states, out: level.move_characters(states, (0, 0, 0), -1,
                                                                       out=out)),
    ]:
        out = make([(2, 2, 9)])
        with pytest.raises(terrain.ArgumentError):
            step(make([(1, 1, 9)]), out)
        assert out["position"].tolist() == [[2, 2, 9]]


def test_an_output_may_be_strided_or_overlap_an_input(plane, points):
    table = np.zeros((1000, 3), "f4")
    table[:, :2] = points
    column = table[:, 2]
    assert plane.heights_at(table[:, 0], table[:, 1], out=column) is column
    assert_allclose(column, points @ (2, 3), atol=1e-4)

    xs = points[:, 0].astype("f4")
    plane.heights_at(xs, np.float32(0), out=xs[::-1])
    assert_allclose(xs[::-1], 2 * points[:, 0], atol=1e-4)

    pair = np.empty(2, "f4"), np.empty((2, 3), "f4")
    assert plane.surfaces_at([1, 2], 5, out=pair)[1] is pair[1]
    assert_array_equal(pair[0], [17, 19])


def test_an_output_that_does_not_fit_is_refused_and_left_alone(plane):
    out = np.zeros(4, "f4")
    for unfit in out, np.zeros(2), [0, 0], np.broadcast_to(out[0], 2):
        with pytest.raises(ValueError, match=r"float32 array of shape \(2,\)"):
            plane.heights_at([3, 4], 5, out=unfit)
    assert not out.any()


@pytest.mark.parametrize("call, error, cause", [
    (lambda land: land.heights_at([1, 2], [1, 2, 3]), ValueError, r"^ys: .*\(2,\) and \(3,\)"),
    (lambda land: land.heights_at("1", 1), TypeError, "^xs: .*float64"),
    (lambda land: land.heights_at(None, 1), TypeError, "^xs must be an array, not None"),
    (lambda land: land.heights_at(1j, 1), TypeError, "complex"),
    (lambda land: land.heights_at(1, 1, threads=0), ValueError, "threads"),
    (lambda land: land.heights_at(1, 1, method="cubic"), ValueError, "bilinear"),
    (lambda land: land.slopes_at(1, 1, thread=2), TypeError, "thread"),
    (lambda land: land.triangles_of(1.5), TypeError, "int64"),
    (lambda land: land.raycasts([(1, 2)], (0, 0, 1)), ValueError, r"^origins: .*ends in \(3,\)"),
    (lambda land: land.cast_spheres((1, 1, 9), -1, (0, 0, 1)), terrain.ArgumentError, "radius"),
    (lambda land: land.cast_spheres(np.ones((0, 3)), -1, (0, 0, 1)), ValueError, "radius"),
    (lambda land: land.cast_spheres(np.ones((5000, 3)), -1, (0, 0, 1), threads=4), ValueError,
     "radius"),
    (lambda land: land.rests_at(1, 1, np.nan), terrain.ArgumentError, "radius"),
    (lambda land: land.scan_heights((1, 1, 1), np.ones((0, 3))), ValueError, "pattern"),
    (lambda land: land.move_balls(terrain.characters((1, 1, 1)), 0.1), TypeError, "spin"),
    (lambda land: land.height_at(1, np.ones(2)), TypeError, "^y must be one float"),
    (lambda land: land.rests_at(1, 1, "2"), TypeError, "^radius must be one float"),
    (lambda land: land.raycasts((1, 1, 1), None), TypeError, "^deltas must"),
    (lambda land: land.slopes_at(1, 1, statuses=[0]), ValueError, "^statuses: "),
    (lambda land: land.raise_ground((1, 1, 2), 1), TypeError, "^brush must be one Brush"),
    (lambda land: terrain.Transform(4326, land), TypeError, "^source must be one str, not 4326"),
    (lambda land: land.scan_heights(np.ones((2, 3)), np.ones((2, 5, 3))), ValueError, "^pattern"),
    (lambda land: land.scan_ranges(np.ones((2, 3)), np.ones((2, 5, 3))), ValueError, "^deltas"),
    (lambda land: land.resting_poses(1, 1, (1, 0, 0), np.ones((2, 3, 3))), ValueError, "^contacts"),
    (lambda land: land.heights_at([1], 1, np.ma.masked_all(1, "f4")), ValueError, "^out: .*mask"),
    (lambda land: land.move_characters(np.ma.masked_all(2, terrain.CHARACTER), (1, 0, 0), 1),
     ValueError, "masked"),
    (lambda land: terrain.FlowField(terrain.WalkableGround(Terrain.from_samples(np.ones((9, 9)))),
                                    np.ma.masked_equal([4, 5, 1], 5)), ValueError, "goal"),
])
def test_bad_arguments_are_refused_with_their_cause(plane, call, error, cause):
    with pytest.raises(error, match=cause) as raised:
        call(plane)
    assert isinstance(raised.value, terrain.ArgumentError)


def test_threads_give_the_same_bits():
    random = np.random.default_rng(2)
    land = Terrain.from_samples(random.uniform(0, 9, (65, 65)))
    xs, ys = random.uniform(-1, 65, (2, 401, 499))
    assert_array_equal(land.heights_at(xs, ys[0], threads=-1), land.heights_at(xs, ys[0]))
    origins, deltas = random.uniform(0, 30, (2, 5003, 3))
    for name in "fraction", "point", "status":
        assert_array_equal(land.raycasts(origins, deltas - 15, threads=5)[name],
                           land.raycasts(origins, deltas - 15)[name])
