"""`terrain walk`."""

import math

from tool import ToolTest


def positions_and_states(output):
    rows = [line.split(",") for line in output.splitlines()]
    return [[float(field) for field in row[3:6]] for row in rows], [row[6] for row in rows]


class WalkTest(ToolTest):
    def setUp(self):
        super().setUp()
        self.level = self.raw_map("level", 21, 21, lambda c, r: 2)

    def walk(self, *arguments, table):
        return positions_and_states(self.output_of("walk", *arguments, table=table))

    def test_walks_up_a_slope_at_the_speed_asked_for(self):
        slope = self.raw_map("slope", 21, 21, lambda c, r: 0.75 * c)
        path, states = self.walk(*slope, "--start", "2,3", "--rate", 10, table="5,0,0\n" * 10)
        self.assert_close(path[-1], [6, 3, 4.5 + 0.3 * 0.25], 1e-4)
        self.assertEqual(set(states), {"grounded"})
        path, states = self.walk(*slope, "--max-slope", 30, table="5,0,0\n" * 30)
        self.assertLess(path[-1][0], 10)
        self.assertEqual(states[-1], "sliding")

    def test_jumps_and_lands(self):
        path, states = self.walk(*self.level, "--jump-speed", 6, table="0,0,1\n" + "0,0,0\n" * 90)
        self.assertAlmostEqual(max(z for _, _, z in path), 2 + 36 / (2 * 9.81), delta=1e-3)
        self.assertEqual((states[0], states[-1]), ("airborne", "grounded"))
        self.assert_close(path[-1], [10, 10, 2])

    def test_starts_in_the_air_with_either_axis_up(self):
        fallen = 9 - 9.81 / 2
        path, _ = self.walk(*self.level, "--start", "3,4,9", "--rate", 1, table="0,0,0\n")
        self.assert_close(path[0], [3, 4, fallen])
        path, _ = self.walk(*self.level, "--up", "y", "--start", "3,9,4", "--rate", 1,
                            table="0,0,0\n")
        self.assert_close(path[0], [3, fallen, 4])
        self.assertEqual(
            self.output_of("walk", *self.level, "--up", "y", "--start", "3,4", "--rate", 2,
                           "--precision", 0, table="jump,vz,vx\n0,4,2\n"),
            "jump,vz,vx,x,y,z,state\n0,4,2,4,2,6,grounded\n")

    def test_a_row_without_a_velocity_is_a_miss_and_takes_no_time(self):
        output, errors = self.run_tool("walk", *self.level, "--rate", 1, "--precision", 1,
                                       table="vx,vy,jump\n1,0,\n,0,0\n1,0,0\n")
        self.assertEqual(output.splitlines(),
                         ["vx,vy,jump,x,y,z,state", "1,0,,11.0,10.0,2.0,grounded", ",0,0,,,,",
                          "1,0,0,12.0,10.0,2.0,grounded"])
        self.assertIn("1 of 3 rows missed", errors)

    def test_refuses_a_start_without_ground_and_bad_settings(self):
        void = self.raw_map("void", 3, 3, lambda c, r: math.nan if c == r == 1 else 0)
        self.assert_refused(1, "over a hole", "walk", *void, "--start", "1,1")
        self.assert_refused(1, "x 0 to 20", "walk", *self.level, "--start", "21,1,5")
        for option, value in (("--start", "1"), ("--start", "1,1,1e99"), ("--radius", 0),
                              ("--rate", 0), ("--max-slope", 91), ("--jump-speed", -1)):
            self.assert_refused(2, option, "walk", *self.level, option, value)

    def test_a_streamed_world_gives_the_path_of_its_map(self):
        hills = self.raw_map("hills", 129, 129, lambda c, r: 3 * math.sin(c / 4) * math.cos(r / 7))
        self.output_of("bake", *hills, "--tile", 16, "-o", "hills.terrain")
        moves = "".join(f"9,7,{int(tick % 50 == 0)}\n" for tick in range(600))
        options = ("--start", "2,2", "--rate", 30)
        output = self.output_of("walk", *hills, *options, table=moves)
        self.assertGreater(positions_and_states(output)[0][-1][0], 100)
        self.assertEqual(self.output_of("walk", "hills.terrain", *options, table=moves), output)
