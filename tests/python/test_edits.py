import copy

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import terrain
from terrain import Brush, Hole, Status, Terrain

INDICES = [np.s_[...], np.s_[3], np.s_[-1, 2], np.s_[2:5, 7:99], np.s_[::-1, 4], np.s_[1::3, ::-2],
           np.s_[5:5], np.s_[..., 0], np.s_[[1, 4], [2, 3]], np.eye(20, 30, dtype=bool),
           np.zeros((20, 30), bool), np.s_[[-2, 7], None, 3:9], np.s_[..., 2, 3]]


@pytest.mark.parametrize("index", INDICES, ids=range(len(INDICES)))
def test_a_grid_is_indexed_as_an_array_is(plane, samples, index):
    assert_array_equal(plane.heights[index], samples[index])
    values = -np.arange(samples[index].size).reshape(samples[index].shape)
    plane.heights[index] = samples[index] = values
    assert_array_equal(plane.heights_at(np.arange(30), np.arange(20)[:, None]), samples)


@pytest.mark.parametrize("channels", [1, 2, 4])
@pytest.mark.parametrize("index", INDICES, ids=range(len(INDICES)))
def test_assigning_to_a_layer_keeps_all_that_is_not_selected(plane, index, channels):
    if index is INDICES[-1]:
        index = np.s_[2, 3, ...]
    expected = np.tile(np.float32([1, 2, 3, 0]), (20, 30, 1))
    plane.layer(2, 3)[...] = (1, 2, 3)
    plane.layer(2, channels)[index] = expected[..., :channels][index] = 9
    assert_array_equal(plane.layer(2, 4), expected)


def test_a_mask_touches_only_the_rectangle_around_it(level):
    twin, mask = level.copy(), np.zeros(level.shape, bool)
    mask[3:5, 7:9] = True
    level.heights[mask] = twin.heights[3:5, 7:9] = 1
    assert level.revision == twin.revision


def test_holes_are_bools_and_leave_other_cells_halves_alone(level):
    level.hole_halves[0, 3] = Hole.HALF_1
    level.holes[0, :2] |= True
    level.holes[0, 2:5:2] = [False, True]
    assert level.hole_halves[0, :5].tolist() == [Hole.BOTH, Hole.BOTH, 0, Hole.HALF_1, Hole.BOTH]
    assert np.count_nonzero(level.holes == np.True_) == 4
    level.materials[level.holes] = 7
    assert np.argwhere(level.materials).tolist() == [[0, 0], [0, 1], [0, 3], [0, 4]]


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
def test_a_copy_of_a_grid_is_its_own(level, duplicate):
    before = duplicate(level.heights)
    level.heights[0, 0], before[1, 1] = 1, 2
    assert before[0, 0] == level.heights[1, 1] == 5


def test_a_write_that_would_not_reach_the_terrain_is_refused(level):
    with pytest.raises(ValueError, match="index the grid once"):
        level.heights[3][4] = 0
    with pytest.raises(ValueError, match="index the grid once"):
        level.materials[3][4:6] += 1
    for rows in level.heights, reversed(level.heights), level.heights[...]:
        with pytest.raises(ValueError, match="index the grid once"):
            for row in rows:
                row += 1
    for values in level.heights[...], np.asarray(level.heights), level.holes[2:4].T:
        with pytest.raises(ValueError, match="read-only"):
            values.fill(0)
    for own in np.array(level.heights), level.heights[...].copy(), level.heights[...] + 0:
        own[3][4] = 1
        own[3] *= 2
        assert own[3, 4] == 2
    assert type(level.heights[...].max()) is np.float32
    assert level.revision == 0


def test_holes_voids_materials_and_layers_reach_the_queries(level):
    level.holes[1, 1] = True
    level.hole_halves[1, 2] = Hole.HALF_0
    level.heights[9:10, 9] = np.ma.masked
    level.set_hole(level.triangles_at(5.9, 1.1)["id"])
    assert (level.statuses_at([1.1, 2.9, 9, 5.9], [1.9, 1.1, 9, 1.1]) == Status.HOLE).all()
    assert level.statuses_at(2.1, 1.9) == Status.OK
    level.materials[3:5] = 9
    assert np.count_nonzero(level.materials == 9) == 80
    level.layer(2, channels=2)[20, 20] = (4, 8)
    level.layer(2, channels=2)[20, 21, 1] = 2
    assert_array_equal(level.layers_at(2, 20.5, 20), [2, 5, 0, 0])


def test_values_that_would_wrap_are_refused(samples):
    land = Terrain.from_samples(samples.astype("u2"), height_scale=2)
    for grid, value in [(land.materials, 300), (land.holes, Hole.HALF_0), (land.hole_halves, 4),
                        (land.hole_halves, True), (land.samples, -1), (land.samples, 0.5)]:
        with pytest.raises(terrain.ArgumentError):
            grid[0] = value
    with pytest.raises(TypeError, match="index"):
        land.heights += 1
    with pytest.raises(IndexError):
        land.heights[20] = 0
    assert land.revision == 0
    land.samples[0, 0] = 7
    assert land.height_at(0, 0) == 14


def test_brushes_work_in_world_coordinates(level):
    region = level.raise_ground(Brush(10, 20, radius=3, hardness=0.5), -2)
    assert_array_equal(level.heights_at([10, 11, 14], 20), [3, 3, 5])
    assert region.cells.column <= 8 < 12 <= region.cells.column + region.cells.columns < 16
    level.flatten_ground(Brush(30, 20, radius=2, half_length=6, half_width=1, angle=90), 8)
    assert_allclose(level.heights_at([30, 36], [26, 20]), [8, 5])
    level.paint_material(Brush(5, 5, radius=1), 4)
    level.paint_layer(Brush(5, 5, radius=2), 0, [1, 2])
    assert level.materials[5, 5] == 4
    assert_array_equal(level.layers_at(0, 5, 5), [1, 2, 0, 0])


def test_changes_are_sent_and_undone(level):
    client, start = level.copy(), level.mark()
    level.raise_ground(Brush(10, 20, radius=3), 1)
    changes = level.changes_since(start)
    with pytest.raises(terrain.TerrainError):
        client.apply_changes(changes[:-1])
    assert client.apply_changes(changes)
    assert (client.height_at(10, 20), client.revision) == (6, level.revision)
    level.undo_to(start)
    assert (level.height_at(10, 20), level.revision) == (5, 0)
    with pytest.raises(terrain.ArgumentError, match="not made on this terrain"):
        client.undo_to(start)
