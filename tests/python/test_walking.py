"""Props, characters, balls, routes and crowds."""

from dataclasses import asdict

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import terrain
from terrain import Activity, Crowd, FlowField, Props, RouteEnd, Stance, Status, WalkableGround

WEST, EAST = (10, 10, 5), (30, 10, 5)


@pytest.mark.parametrize("kind, name", [(terrain.CharacterSettings, "character_settings"),
                                        (terrain.BallSettings, "ball_settings")])
def test_settings_have_the_fields_and_defaults_of_the_library(kind, name):
    defaults = terrain._core.defaults()[name][0]
    assert asdict(kind()) == pytest.approx(dict(zip(defaults.dtype.names, defaults.tolist())))


def test_casts_meet_props(level):
    props = Props(level)
    box = props.add_boxes((10, 10, 6), (1, 2, 1), material=3)
    ball, post = props.add_spheres((20, 10, 6), 2), props.add_cylinders((30, 10, 6), 1, 3)
    origins = [(x, 10, 15) for x in (10, 20, 30, 35)]
    for hits in (level.raycasts(origins, (0, 0, -20), props=props),
                 level.cast_spheres(origins, 0.5, (0, 0, -20), props=props),
                 level.cast_capsules(origins, np.add(origins, (0, 0, 1)), 0.5, (0, 0, -20),
                                     props=props)):
        assert_allclose(hits["point"][:, 2], [7, 8, 9, 5], atol=1e-2)
        assert_array_equal(hits["prop"], [box, ball, post, 0])
        assert hits["material"][0] == 3
    assert not level.lines_of_sight((5, 10, 6), (15, 10, 6), props=props)
    assert_allclose(props.distances_to_points([box, ball], (15, 10, 6))["distance"], [4, 3])
    assert_allclose(props.distances_to_capsules(box, (15, 10, 5), 0.5, 2)["distance"], 3.5)
    assert_allclose(props.rests_on(post, 30, 10, 0.5)["height"], 9)
    props.update(box, centre=(35, 10, 6))
    assert props.ids((34, 0, 0), (40, 40, 40)) == [box] and props.get(box)["material"] == 3


def test_a_change_of_props_is_made_whole_or_not_at_all(level, plane):
    props = Props(level)
    kept, gone = props.add_spheres([(1, 1, 1), (2, 2, 2)], 1)
    props.remove([gone, gone])
    for change in (lambda: props.add_spheres((1, 1, 1), [1, -1]),
                   lambda: props.remove([kept, gone]),
                   lambda: props.update(kept, radius=-1),
                   lambda: plane.raycasts(WEST, WEST, props=props)):
        with pytest.raises(terrain.ArgumentError):
            change()
    assert props.get(props.ids())["radius"].tolist() == [1]


def test_characters_walk_jump_and_swim(level):
    states = level.place_characters([5, 5, -1], [5, 9, 5])
    assert states["status"].tolist() == [Status.OK, Status.OK, Status.OUTSIDE]
    assert np.isnan(states["position"][2]).all()
    before = states[:2]
    after = level.move_characters(before, (2, 0, 0), 0.25, jump=[False, True])
    assert_allclose(after["position"][0], (5.5, 5, 5), atol=1e-2)
    assert after["stance"].tolist() == [Stance.GROUNDED, Stance.AIRBORNE]
    assert before["position"][0, 0] == 5
    for _ in range(100):
        level.move_characters(before, (0, 0, 0), 0.1, water_level=9, out=before)
    assert before["stance"].tolist() == [Stance.SWIMMING] * 2
    assert_allclose(before["position"][:, 2], 9 - 0.9 * 0.75 * 1.8, atol=0.05)
    assert_array_equal(terrain.characters_from_bytes(terrain.characters_to_bytes(after)), after)


def test_states_survive_numpys_own_functions(level, tmp_path):
    states = level.place_characters(np.linspace(1, 30, 600), 5)
    np.save(tmp_path / "states.npy", np.concatenate([states, states]))
    moved = level.move_characters(np.load(tmp_path / "states.npy"), (0, 1, 0), 1, threads=2)
    assert_allclose(moved["position"][:, :2], np.tile(states["position"][:, :2] + (0, 1), (2, 1)))


def test_settings_and_planes_apply(level):
    wall = terrain.contact_planes((7, 0, 6), (-1, 0, 0))
    wide = terrain.CharacterSettings(radius=0.8)
    state = level.move_characters(level.place_characters(5, 5, settings=wide), (3, 0, 0), 1,
                                  settings=wide, planes=wall)
    assert state["blocked"] and abs(state["position"][0] - 6.2) < 0.02
    with pytest.raises(terrain.ArgumentError, match="radius"):
        level.place_characters(5, 5, settings=terrain.CharacterSettings(radius=-1))


def test_a_ball_falls_and_comes_to_rest(level):
    settings = terrain.BallSettings(radius=0.5, gravity=8)
    ball = level.move_balls(terrain.balls((9, 9, 10)), 0.5, settings=settings)
    assert_allclose(ball["position"], (9, 9, 9), atol=1e-4)
    ball = level.move_balls(ball, 20, settings=settings)
    assert ball["phase"] == terrain.BallPhase.RESTING and abs(ball["position"][2] - 5.5) < 0.01


def test_a_route_leads_round_the_wall_and_can_be_walked(walled):
    ground = WalkableGround(walled)
    route = ground.route(WEST, EAST)
    assert route and 2 * np.hypot(10, 20) < route.length < 50
    assert_array_equal(ground.check_straight_ways(WEST, [EAST, (5, 5, 5)]),
                       [Status.OBSTRUCTED, Status.OK])
    state, ahead = walled.place_characters(10, 10), 0
    for _ in range(200):
        velocity, ahead = ground.follow(route, state, ahead, 3, 0.1)
        state = walled.move_characters(state, velocity, 0.1)
    assert ahead == len(route.waypoints)
    assert_allclose(state["position"], EAST, atol=0.1)

    goals = [(x, 35, 5) for x in range(1, 18)] + [(-5, 0, 0)]
    *found, lost = ground.routes(WEST, goals, threads=3)
    assert_allclose([one.points[-1] for one in found], goals[:-1], atol=0.01)
    assert (lost.status, lost.at_fault, len(lost.points)) == (Status.OUTSIDE, RouteEnd.GOAL, 0)
    assert not lost and np.isnan(lost.length)


def test_water_and_materials_keep_a_character_off(level):
    level.materials[:, 20] = 1
    ground = WalkableGround(level, material_costs=[1, np.inf])
    assert ground.check_reach(WEST, EAST) == Status.UNREACHABLE
    assert 18 < ground.route(WEST, EAST, or_nearest=True).points[-1, 0] < 20
    assert ground.is_open([WEST, (20.5, 10, 5)]).tolist() == [True, False]
    assert np.isfinite(ground.nearest_standing_places((20.5, 10, 5), 3)).all()
    status = np.empty((), np.uint8)
    flooded = WalkableGround(level, water_level=9)
    assert np.isnan(flooded.standing_places(WEST, statuses=status)).all()
    assert status == Status.TOO_DEEP


def test_ground_and_fields_follow_edits_undos_and_props(walled):
    props = Props(walled)
    ground = WalkableGround(walled, props=props)
    field, start = FlowField(ground, EAST), walled.mark()
    assert field.steps_at(WEST)["direction"][1] > 0.8
    walled.heights[:, 20] = 15
    assert ground.check_reach(WEST, EAST) == field.steps_at(WEST)["status"] == Status.UNREACHABLE
    walled.undo_to(start)
    assert ground.route(WEST, EAST)
    gate = props.add_boxes((20, 35, 6), (1, 7, 3))
    assert not ground.route(WEST, EAST)
    props.remove(gate)
    assert field.steps_at(WEST)["status"] == Status.OK


def test_a_crowd_arrives_by_goals_and_by_a_field(walled):
    ground = WalkableGround(walled)
    crowd = Crowd(ground, fields=[FlowField(ground, EAST)])
    assert crowd.step(0.1) == 0
    crowd.add(walled.place_characters([5, 7, 9], 5), field=0)
    crowd.add(walled.place_characters([5, 7], 9), [(30, 20, 5), (-9, 0, 0)], speed=4)
    crowd.add(walled.place_characters(2, 38))
    assert_allclose(np.linalg.norm(crowd.steer(0.05)[[0, 3, 5]], axis=1), [3, 4, 0], atol=0.5)
    for _ in range(300):
        lost = crowd.step(0.1)
    assert lost == 1 and crowd.members["at_fault"][4] == RouteEnd.GOAL
    crowd.remove(crowd.members["activity"] == Activity.LOST)
    assert crowd.members["activity"].tolist() == [Activity.ARRIVED] * 4 + [Activity.IDLE]
    assert_allclose(crowd.states["position"], [EAST] * 3 + [(30, 20, 5), (2, 38, 5)], atol=1.5)
    crowd.members["field"][0] = 1
    with pytest.raises(terrain.ArgumentError, match="field"):
        crowd.step(0.1)
