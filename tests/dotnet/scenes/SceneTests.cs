// The scenes of tests/scenes, played through the package against the hashes that C++ has recorded.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using TerrainQuery;

static class SceneTests
{
    delegate void Scene(Digest digest, Dice dice, TestMap map, TerrainMap terrain);

    static void Play(string name, Scene scene, ulong seed = 1, IEnumerable<TestMap>? maps = null)
    {
        var (digest, dice) = (new Digest(), new Dice(seed));
        foreach (TestMap map in maps ?? TestMap.Assorted)
        {
            using TerrainMap terrain = map.Build();
            scene(digest, dice, map, terrain);
        }
        string recorded = File.ReadAllText(Path.Combine(Program.Checkout, "tests/scenes/scenes.cpp"));
        Expect.Equal(digest.Value, Convert.ToUInt64(Regex.Match(recorded, $@"""{name}"", \w+, 0x(\w+)").Groups[1].Value, 16));
    }

    static Scene Asking(params string[] kinds) => (digest, dice, map, terrain) =>
    {
        foreach (string kind in kinds.SelectMany(each => Enumerable.Repeat(each, 100)))
        {
            digest.Add(new Question(map, dice).Ask(terrain, kind));
        }
    };

    public static void Heights() => Play("heights", Asking(Question.Kinds.Take(8).ToArray()));

    public static void ClosestPoints() => Play("closest_points", Asking("closest_point", "rest_at", "ground", "overlap_sphere", "overlap_capsule"));

    public static void Regions() => Play("regions", Asking("height_range_in", "triangles_in_box"));

    public static void Rays() => Play("rays", Asking("raycast", "line_of_sight"));

    public static void Sweeps() => Play("sweeps", Asking("cast_sphere", "cast_capsule"));

    public static void Degrees() => Play("degrees", Asking("surface_at", "slope_at", "smooth_normal_at"), maps: Enumerable.Range(0, 8).Select(index =>
        new TestMap(new Layout
        {
            Columns = 20, Rows = 170, OriginX = 171, OriginY = -85, HeightScale = 9000, Units = Units.Degrees,
            Diagonal = (Diagonal)(index / 2), Up = (UpAxis)(index % 2),
        })));

    public static void Batches() => Play("batches", (digest, dice, map, terrain) =>
    {
        foreach (bool inFloats in new[] { true, false })
        {
            Vec3d[] points = Enumerable.Range(0, 203).Select(_ => map.Point(dice, 0.5)).ToArray();
            Vec3[] rounded = points.Select(point => (Vec3)point).ToArray();
            var (heights, normals) = (new float[points.Length], new Vec3[points.Length]);
            digest.Add(inFloats
                ? terrain.SurfacesAt(Numbers.Field<Vec3>(rounded, in rounded[0].X), Numbers.Field<Vec3>(rounded, in rounded[0].Y), heights, normals, -1)
                : terrain.SurfacesAt(Numbers.Field<Vec3d>(points, in points[0].X), Numbers.Field<Vec3d>(points, in points[0].Y), heights, normals, -1));
            for (int index = 0; index < points.Length; ++index)
            {
                digest.Add(heights[index], normals[index]);
            }
        }
    });

    public static void Meshes() => Play("meshes", (digest, dice, map, terrain) =>
    {
        TerrainMesh mesh = terrain.BuildMesh();
        foreach (int index in mesh.Indices)
        {
            digest.Add(index, mesh.Positions[index], mesh.Normals[index]);
        }
    });

    public static void Viewsheds() => Play("viewsheds", (digest, dice, map, terrain) =>
    {
        var (mask, least) = (new Seen[map.Samples.Length], new float[map.Samples.Length]);
        for (int turn = 0; turn < 3; ++turn)
        {
            Vec3d place = map.Point(dice);
            var observer = new Observer(place.X, place.Y, map.Cell * dice.Uniform(0, 4), map.Cell * dice.Uniform(5, 200));
            var options = new ViewOptions { TargetHeight = turn % 2 * map.Cell, Curvature = turn == 2 ? 1e-5 / map.Cell : 0 };
            bool hasView = terrain.Viewshed(observer, mask, out _, options) == Status.Ok && terrain.LeastVisibleHeights(observer, least, out _, options) == Status.Ok;
            for (int index = 0; hasView && index < mask.Length; ++index)
            {
                digest.Add(mask[index], least[index]);
            }
        }
    }, maps: TestMap.Assorted.Append(new TestMap(new Layout { Columns = 200, Rows = 90 })));

    public static void ArcsAndScans() => Play("arcs_and_scans", (digest, dice, map, terrain) =>
    {
        double cell = map.Cell;
        for (int turn = 0; turn < 20; ++turn)
        {
            Vec3d from = map.SwapUp(map.PointAbove(dice, 0, 4, 1)), to = map.SwapUp(map.PointAbove(dice, 0, 4, 1));
            var options = new ArcOptions { Gravity = 10 * cell, Radius = (float)(turn % 2 * cell / 4) };
            digest.Add(terrain.CurvedLineOfSight(from, to, 1e-3 / cell));
            digest.Answer(terrain.SightClearance(from, to, out double clearance, 1e-3 / cell), clearance);
            bool reaches = terrain.LaunchesTo(from, to, 15 * cell, out Launch low, out Launch high, options) == Status.Ok;
            foreach (Launch launch in new[] { low, high }.Where(_ => reaches))
            {
                digest.Add(launch.Velocity, launch.Path, terrain.CastArc(from, launch.Velocity, 2 * launch.Duration, options));
            }
        }

        ScanPose[] poses = Enumerable.Range(0, 3).Select(_ =>
            new ScanPose(map.SwapUp(map.PointAbove(dice, 1, 3)), new(dice.UpTo(1), dice.UpTo(1), dice.UpTo(1), dice.UpTo(1)))).ToArray();
        var fan = new ScanRay[20];
        foreach (ref ScanRay ray in fan.AsSpan())
        {
            (ray.Origin.X, ray.Delta.X) = (dice.UpTo(cell), dice.UpTo(10 * cell));
            (ray.Origin.Y, ray.Delta.Y) = (dice.UpTo(cell), dice.UpTo(10 * cell));
            (ray.Origin.Z, ray.Delta.Z) = (dice.UpTo(cell), dice.UpTo(10 * cell));
        }
        var (numbers, statuses) = (new float[60], new Status[60]);
        void Note(int misses) => digest.Add(misses).Add(statuses.SelectMany((status, index) => new object[] { status, status == Status.Ok ? numbers[index] : 0f }).ToArray());
        Note(terrain.ScanHeights(poses, fan.Select(ray => ray.Delta).ToArray(), numbers, statuses: statuses));
        Note(terrain.ScanRanges(poses, fan, numbers, statuses: statuses));
    });

    public static void LongWalk() => Play("long_walk", (digest, dice, map, terrain) =>
    {
        double dt = 1.0 / (20 + dice.Below(100));
        var settings = new CharacterSettings { MaxSlope = (float)dice.Uniform(30, 60) };
        var state = new CharacterState { Position = map.SwapUp(map.PointAbove(dice, 0, 1)) };
        ContactPlane[] planes = { new() { Point = state.Position, Normal = dice.Vector(1), Velocity = dice.Vector(0.1) } };
        var input = new CharacterInput();
        for (int tick = 0; tick < 240; ++tick)
        {
            input.Velocity = tick % 40 == 0 ? dice.Vector(6) : input.Velocity;
            input.Jump = dice.Below(60) == 0;
            input.Impulse = dice.Below(100) == 0 ? dice.Vector(8) : default;
            terrain.MoveCharacter(ref state, input, dt, settings, planes: tick < 40 ? planes : default);
            digest.Add(state);
        }
    });

    static Props VillageOn(TerrainMap terrain, TestMap map, Dice dice, out Vec3d place)
    {
        place = map.SwapUp(map.PointAbove(dice, 0, 0.1) + new Vec3d(0, 0, 1));
        var props = new Props(terrain);
        foreach (Prop standing in new Village(dice, map, terrain, place, 12).Props)
        {
            Prop prop = standing;
            prop.Velocity = dice.Below(8) == 0 ? dice.Vector(1) : default;
            props.Add(prop);
        }
        return props;
    }

    public static void PropCasts() => Play("prop_casts", (digest, dice, map, terrain) =>
    {
        using Props props = VillageOn(terrain, map, dice, out Vec3d place);
        var options = new CastOptions { Props = props };
        for (int turn = 0; turn < 20; ++turn)
        {
            Vec3d a = place + dice.Vector(3), b = a + dice.Vector(1), delta = dice.Vector(9);
            Hit[] hits = { terrain.Raycast(a, delta, options), terrain.CastSphere(a, 0.2f, delta, options), terrain.CastCapsule(a, b, 0.2f, delta, options) };
            foreach (Hit hit in hits.Where(hit => hit && hit.Prop.NamesAProp))
            {
                digest.Add(hit.Prop.Index).Add(Digest.Parts(hit));
            }
        }
    });

    public static void VillageWalk() => Play("village_walk", (digest, dice, map, terrain) =>
    {
        using Props props = VillageOn(terrain, map, dice, out Vec3d place);
        var environment = new TerrainEnvironment { Props = props, WaterLevel = map.SwapUp(place).Z + dice.Uniform(-4, 1) };
        var (state, input) = (new CharacterState { Position = place }, new CharacterInput());
        for (int tick = 0; tick < 200; ++tick)
        {
            input.Velocity = tick % 40 == 0 ? dice.Vector(5) : input.Velocity;
            input.Jump = dice.Below(60) == 0;
            terrain.MoveCharacter(ref state, input, 1.0 / 30, environment: environment);
            digest.Add(state, state.Prop.Index);
        }
    }, seed: 2);

    public static void Balls() => Play("balls", (digest, dice, map, terrain) =>
    {
        using Props props = VillageOn(terrain, map, dice, out Vec3d place);
        var ball = new BallState { Position = place, Velocity = dice.Vector(5) };
        for (int tick = 0; tick < 120; ++tick)
        {
            terrain.MoveBall(ref ball, 1.0 / 30, props: props);
            digest.Add(ball.Position, ball.Velocity, ball.Spin, ball.Phase, ball.Status, ball.ImpactSpeed, ball.Normal, ball.Prop.Index);
        }
    }, seed: 3);

    static Props PropsOf(Village village, TerrainMap terrain)
    {
        var props = new Props(terrain);
        village.Props.ForEach(prop => props.Add(prop));
        return props;
    }

    static TestMap MapForRoutes(int index)
    {
        double spacing = new[] { 1, 0.25, 30 }[index % 3];
        var layout = new Layout
        {
            Columns = 49, Rows = 41, SpacingX = spacing, SpacingY = spacing, OriginX = index == 3 ? 4e6 : 0, HeightScale = 0.6,
            Diagonal = (Diagonal)(index % 4), Up = (UpAxis)(index / 2),
        };
        return new TestMap(layout, (Relief)(index % 2), voids: index % 4 == 2, seed: (ulong)index);
    }

    public static void Routes()
    {
        int index = 0, found = 0;
        Play("routes", (digest, dice, map, terrain) =>
        {
            Vec3d Anywhere() => map.SwapUp(map.PointAbove(dice, 0, 0.01));
            Brush BrushAnywhere()
            {
                Vec3d centre = map.SwapUp(Anywhere());
                return new() { X = centre.X, Y = centre.Y, Radius = 4 * map.Cell };
            }
            Vec3d middle = Anywhere();
            using Props props = PropsOf(new Village(dice, map, terrain, middle, 4), terrain);
            terrain.PaintMaterial(BrushAnywhere(), 1);
            using var ground = new WalkableGround(terrain, default, new() { Props = props, WaterLevel = index % 4 == 0 ? 2 * map.Cell : -100 },
                new[] { 1f, 4f }, new() { MaxDrop = index % 4 == 1 ? 2 : 0 });
            using var search = new RouteSearch(ground);
            ground.Repair(terrain.RaiseGround(BrushAnywhere(), -2));
            ground.NearestStandingPlace(middle, 1e6, out Vec3d goal);
            using var field = new FlowField(ground, goal);
            for (int count = 0; count < 20; ++count)
            {
                Vec3d start = Anywhere();
                Route route = search.Find(start, count % 2 == 0 ? goal : Anywhere(), orNearest: true);
                found += route.Waypoints.Length > 2 ? 1 : 0;
                digest.Add(route.Status, route.Waypoints.IsEmpty ? 0 : route.Cost);
                foreach (Waypoint waypoint in route.Waypoints)
                {
                    digest.Add(waypoint.Position, waypoint.IsDrop);
                }
                if (field.StepAt(start, out FlowStep step) == Status.Ok)
                {
                    digest.Add(step.Direction, step.Target.Position, step.Cost);
                }
            }
            ++index;
        }, maps: Enumerable.Range(0, 4).Select(MapForRoutes));
        Expect.True(found > 26, $"only {found} routes turn a corner");
    }

    public static void Crowds() => Play("crowds", (digest, dice, map, terrain) =>
    {
        using Props props = PropsOf(new Village(dice, map, terrain, map.SwapUp(new(16, 16, 1)), 8), terrain);
        using var ground = new WalkableGround(terrain, environment: new() { Props = props });
        Vec3d Near(double x, double y)
        {
            ground.NearestStandingPlace(map.SwapUp(new(x, y, 1)), 100, out Vec3d place);
            return place;
        }
        using var field = new FlowField(ground, Near(28, 16));
        var (states, members) = (new CharacterState[32], new CrowdMember[32]);
        using var crowd = new CrowdSteering(ground, states.Length);
        for (int pair = 0; pair < 16; ++pair)
        {
            states[2 * pair] = new() { Position = Near(dice.Uniform(3, 6), 12 + pair / 2.0) };
            states[2 * pair + 1] = new() { Position = Near(dice.Uniform(26, 29), 12 + pair / 2.0) };
            (members[2 * pair].Speed, members[2 * pair + 1].Speed) = (3, 4);
            crowd.Follow(ref members[2 * pair], field);
            members[2 * pair + 1].GoTo(Near(4, 16));
        }
        for (int tick = 0; tick < 200; ++tick)
        {
            digest.Add(crowd.Step(states, members, 0.07) >= 0);
            for (int member = 0; member < states.Length; ++member)
            {
                digest.Add(states[member], members[member].Activity);
            }
        }
        Expect.True(members.Count(member => member.Activity == MemberActivity.Arrived) > 16);
    }, maps: new[] { UpAxis.Z, UpAxis.Y }.Select(up => new TestMap(new Layout { Columns = 33, Rows = 33, HeightScale = 0.25, Up = up })));

    static void Note(Digest digest, params DirtyRegion[] edits)
    {
        foreach (GridRect cells in edits.Select(edit => edit.ShadedCells))
        {
            digest.Add(cells.Column, cells.Row, cells.Columns, cells.Rows);
        }
    }

    static void EditSomewhere(Digest digest, Dice dice, TerrainMap terrain)
    {
        int columns = terrain.Layout.Columns - 1, rows = terrain.Layout.Rows - 1, column = dice.Below(columns), row = dice.Below(rows);
        var rect = new GridRect(column, row, Math.Min(7, columns - column), Math.Min(5, rows - row));
        HeightRange range = terrain.HeightRange;
        float[] heights = Enumerable.Range(0, rect.Columns * rect.Rows).Select(_ => (float)dice.Uniform(range.Lowest, range.Highest)).ToArray();
        Note(digest, terrain.SetHeights(rect, heights), terrain.SetLayer(1, rect, heights),
            terrain.SetMaterials(rect, (byte)dice.Below(256)),
            terrain.SetHoles(new(column, row, 1, rect.Rows), (Cut)dice.Below(4)));
    }

    static void BrushSomewhere(Digest digest, Dice dice, TestMap map, TerrainMap terrain)
    {
        Vec3d at = map.Point(dice, 1);
        var brush = new Brush
        {
            X = at.X, Y = at.Y, Radius = map.Cell * dice.Uniform(0, 4), Hardness = dice.Uniform(0, 1),
            HalfLength = map.Cell * dice.Uniform(0, 2), HalfWidth = map.Cell * dice.Uniform(0, 1), Angle = dice.Uniform(-360, 360),
        };
        var amount = (float)(map.Cell * dice.Uniform(-2, 2));
        Note(digest, terrain.FlattenGround(brush, terrain.HeightRange.Lowest), terrain.RaiseGround(brush, amount),
            terrain.PaintMaterial(brush, (byte)dice.Below(256)), terrain.PaintLayer(brush, 1, new[] { amount, 1 }));
    }

    public static void Edits() => Play("edits", (digest, dice, map, server) =>
    {
        using TerrainMap terrain = map.BuildTiled();
        EditSomewhere(digest, dice.Copy(), server);
        EditSomewhere(digest, dice, terrain);
        using Mark start = server.Mark();
        for (int round = 0; round < 8; ++round)
        {
            using Mark before = server.Mark();
            EditSomewhere(digest, dice, server);
            BrushSomewhere(digest, dice, map, server);
            if (round == 4)
            {
                digest.Add(server.UndoTo(start).Length > 0);
            }
            byte[] changes = server.ChangesSince(before);
            digest.Add(changes.Cast<object>().ToArray());
            using TerrainMap away = terrain.Detach(default);
            terrain.ApplyChanges(changes);
            terrain.Attach(default, away);
            digest.Add(Question.Kinds.Select(kind => (object)new Question(map, dice).Ask(terrain, kind)).ToArray());
            Vec3d point = map.Point(dice);
            digest.Add(terrain.SurfaceAt(point.X, point.Y) ? terrain.LayerAt(1, point.X, point.Y).X : 0f);
        }
    });
}
