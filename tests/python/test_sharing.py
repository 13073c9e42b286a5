"""Threads, lifetimes and pickles."""

import copy
import gc
import pickle
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import terrain
from terrain import Crowd, FlowField, Props, Terrain, WalkableGround

COPIES = [copy.deepcopy, lambda original: pickle.loads(pickle.dumps(original))]


def test_python_runs_during_a_query(level):
    out = np.zeros(4_000_000, "f4")
    query = threading.Thread(target=level.slopes_at, args=(np.broadcast_to(-1.0, out.shape), 0),
                             kwargs={"out": out})
    query.start()
    was_half_done = False
    while query.is_alive() and not was_half_done:
        was_half_done = np.isnan(out[0]) and out[-1] == 0
        time.sleep(0)
    query.join()
    assert was_half_done


def test_a_query_sees_an_edit_whole_or_not_at_all():
    land = Terrain.from_samples(np.zeros((65, 65), "u2"))
    props = Props(land)
    ground = WalkableGround(land, props=props)
    xs, ys = np.random.default_rng(3).uniform(0, 64, (2, 100_000))
    field = FlowField(ground, (60, 60, 0))
    done, seen = threading.Event(), set()

    def query():
        while not done.is_set():
            heights = land.heights_at(xs, ys, threads=2)
            assert heights.min() == heights.max()
            seen.add(round(float(heights[0]) * 3))
            assert ground.route((1, 1, 0), (60, 60, 0))
            assert field.steps_at((1, 1, 0))["status"] == terrain.OK
            WalkableGround(land, props=props)

    with ThreadPoolExecutor() as pool:
        readers = [pool.submit(query) for _ in range(3)]
        try:
            for step in range(12):
                land.heights[...] = step / 3  # This also turns the storage into floats.
                props.add_spheres((20 + step, 30, step / 3), 1)
                while step not in seen and not any(reader.done() for reader in readers):
                    time.sleep(0.001)
        finally:
            done.set()
        for reader in readers:
            reader.result()
    assert seen == set(range(12))


def test_updates_of_one_prop_do_not_undo_each_other(level):
    props = Props(level)
    ids = props.add_spheres(np.full((500, 3), 9), 1)

    def count_up(name):
        for value in range(1, 100):
            props.update(ids, **{name: value})
            assert props.get(ids[0])[name] == value

    with ThreadPoolExecutor() as pool:
        list(pool.map(count_up, ["radius", "material"]))


def test_python_exits_while_daemon_threads_query():
    program = """if True:
        import threading, time, numpy as np, terrain
        land = terrain.Terrain.from_samples(np.zeros((9, 9)))
        def repeat(query, *arguments):
            while True:
                query(*arguments)
        for work in (land.heights_at, np.ones(9999), 1), (land.ground, np.ones((999, 3), int)):
            threading.Thread(target=repeat, args=work, daemon=True).start()
        class Slow:
            def __del__(self, sleep=time.sleep):
                sleep(0.1)  # The threads ask for the GIL while Python is finalizing.
        time.slow = Slow()
        time.sleep(0.05)
    """
    subprocess.run([sys.executable, "-c", program], check=True, timeout=60)


def test_the_modules_objects_hold_references_to_what_they_point_to(level):
    """Freed memory often still gives right answers, so the references are counted."""
    props = Props(level)
    ground = WalkableGround(level, props=props)
    for make, owners in [
        (lambda: Props(level)._set, [level._world]),
        (lambda: WalkableGround(level, props=props)._ground, [level._world, props._set]),
        (lambda: FlowField(ground, (9, 9, 5))._flow, [ground._ground]),
        (lambda: Crowd(ground)._steering, [ground._ground]),
    ]:
        before = [sys.getrefcount(owner) for owner in owners]
        held = make()
        assert [sys.getrefcount(owner) - 1 for owner in owners] == before
        del held


def test_objects_keep_alive_what_they_stand_on(samples):
    land = Terrain.from_samples(samples * 0)
    props = Props(land)
    props.add_boxes((15, 10, 1), (1, 5, 2))
    ground = WalkableGround(land, props=props)
    field, mark, heights = FlowField(ground, (25, 10, 0)), land.mark(), land.heights
    WalkableGround(land)  # It is gone by the time of the edit.
    field.ground.land = field.ground.props = None
    del land, props, ground
    gc.collect()
    heights[0, 0] = 1
    del heights
    assert field.steps_at((5, 10, 0))["cost"] > 22
    del field, mark


@pytest.mark.parametrize("duplicate", COPIES)
def test_a_copied_terrain_is_the_same_and_its_own(samples, duplicate):
    land = Terrain.load(samples.astype("i2"), crs="EPSG:32612", spacing=2, origin=(5e5, 0),
                        first_row="north", nodata=5, up="y", diagonal="anti")
    land.holes[3, 4], land.materials[5, 6], land.layer(7, 3)[1, 2] = True, 9, (1, 2, 3)
    twin = duplicate(land)
    assert (twin.layout, twin.revision) == (land.layout, land.revision)
    for name in "samples", "hole_halves", "materials":
        assert_array_equal(getattr(twin, name), getattr(land, name))
    assert_array_equal(twin.layer(7, 3), land.layer(7, 3))
    start = land.mark()
    land.heights[9, 9] = 1
    assert twin.heights[9, 9] != 1
    twin.apply_changes(land.changes_since(start))
    assert twin.heights[9, 9] == 1


@pytest.mark.parametrize("duplicate", COPIES)
def test_copied_props_keep_their_ids_and_give_out_the_same(level, duplicate):
    props = Props(level)
    ids = props.add_spheres((9, 9, 9), [1, 2, 3, 4])
    props.remove(ids[[2, 0, 3]])
    props.add_spheres((9, 9, 9), 5)
    twin = duplicate(props)
    assert_array_equal(twin.get(props.ids()), props.get(props.ids()))
    assert_array_equal(twin.add_spheres((1, 1, 1), [1] * 3), props.add_spheres((1, 1, 1), [1] * 3))


@pytest.mark.parametrize("duplicate", COPIES)
def test_a_copied_crowd_goes_on_as_the_first_does(walled, duplicate):
    props = Props(walled)
    ground = WalkableGround(walled, props=props)
    crowd = Crowd(ground, fields=[FlowField(ground, (30, 10, 5))])
    crowd.add(walled.place_characters(np.arange(2, 12), 5), (30, 20, 5), field=[0, -1] * 5)
    crowd.step(0.1)
    props.add_boxes((14, 18, 6), (6, 1, 3))
    twin = duplicate(crowd)
    for _ in range(100):
        crowd.step(0.1)
        twin.step(0.1)
    assert_array_equal(twin.states, crowd.states)
    assert twin.ground.land is twin.ground.props.land is not walled


@pytest.mark.parametrize("duplicate", COPIES)
def test_a_crowd_is_copied_while_its_goal_is_built_over(level, duplicate):
    props = Props(level)
    ground = WalkableGround(level, props=props)
    crowd = Crowd(ground, fields=[FlowField(ground, (30, 10, 5))])
    crowd.add(level.place_characters(20, 10), field=0)
    box = props.add_boxes((30, 10, 5), (4, 4, 9))
    with pytest.raises(terrain.ArgumentError, match="goal"):
        crowd.fields[0].steps_at((20, 10, 5))
    twin = duplicate(crowd)
    assert twin.step(0.1) == crowd.step(0.1) == 1
    twin.ground.props.remove(box)
    for _ in range(60):
        twin.step(0.1)
    assert twin.members["activity"] == terrain.Activity.ARRIVED


def test_results_and_errors_are_pickled(walled):
    duplicate = COPIES[1]
    route = WalkableGround(walled).route((1, 1, 5), (5, 1, 5))
    assert duplicate(route).status is terrain.OK
    assert_allclose(duplicate(terrain.Transform("EPSG:4326", "EPSG:32612")).forward(-111, 0)[0],
                    5e5)
    with pytest.raises(terrain.FileError) as raised:
        Terrain.load("nowhere.png")
    assert "nowhere.png" in str(duplicate(raised.value))
