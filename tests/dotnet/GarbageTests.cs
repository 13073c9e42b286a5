using System;
using TerrainQuery;

static class GarbageTests
{
    /// <summary>The first run compiles, and binds each native function.</summary>
    static long BytesAllocatedBy(Action frame)
    {
        frame();
        long before = GC.GetAllocatedBytesForCurrentThread();
        frame();
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }

    public static void TheMeasureSeesGarbage()
    {
        using var map = Ground.Level();
        Expect.True(BytesAllocatedBy(() => map.BuildMesh()) > 0);
    }

    public static void QueriesOfTheGroundMakeNone()
    {
        using var map = Ground.Ramp();
        Vec3d a = new(9, 9, 8), b = new(19, 9, 9), down = new(1, 1, -9);
        Expect.Equal(BytesAllocatedBy(() =>
        {
            _ = (map.HeightAt(1f, 2f), map.HeightAt(1.0, -2.0), map.SurfaceAt(1f, 2f), map.SurfaceAt(1.0, 2.0), map.SlopeAt(1, 2));
            _ = (map.TriangleAt(1, 2), map.TriangleOf(3), map.SmoothNormalAt(1, 2, out _), map.LayerAt(0, 1, 2), map.Layout, map.Extent);
            _ = (map.ClosestPoint(a), map.Ground(a, new() { Radius = 1, Mode = GroundMode.Vertical }), map.RestAt(1, 2, 1), map.AlignToGround(b, a));
            _ = (map.Raycast(a, down, new() { Underground = true }), map.CastSphere(a, 1, down), map.CastCapsule(a, b, 1, down), map.CanSee(a, b));
            _ = (map.OverlapSphere(a, 1), map.OverlapCapsule(a, b, 1), map.HeightRangeIn(new(1, 1, 5, 5), out _), map.CastArc(a, down, 1));
            _ = (map.LaunchesTo(a, b, 20, out _, out _), map.SightClearance(a, b, out _), map.CurvedLineOfSight(a, b, 1e-7));
            map.TrianglesInBox(default, b, stackalloc Triangle[4], out _);

            Span<float> xs = stackalloc float[] { 1, 2 }, heights = stackalloc float[2];
            Span<Vec3d> points = stackalloc[] { a, b };
            Span<Vec3> normals = stackalloc Vec3[2];
            Span<Status> statuses = stackalloc Status[2];
            Span<Hit> hits = stackalloc Hit[2];
            map.HeightsAt(xs, xs, heights, 0, statuses);
            map.SurfacesAt(xs, xs, heights, normals);
            map.GroundPoints(points, stackalloc GroundPoint[2]);
            map.Raycasts(points, points, hits);
            map.CastSpheres(points, 1, points, hits);
            map.CastCapsules(points, points, 1, points, hits);
            map.CastArcs(points, points, 1, hits);
            map.LinesOfSight(points, points, statuses);
            map.ScanHeights(stackalloc[] { new ScanPose(a, Rotation.Identity) }, normals, heights);
            map.Viewshed(new(2, 2, 2, 2), stackalloc Seen[25], out _, new() { Window = new(0, 0, 5, 5) });
        }), 0);
    }

    public static void AFrameOfCharactersRoutesCrowdsEditsAndStreamingMakesNone()
    {
        using var map = Ground.Level();
        using var props = new Props(map);
        PropId crate = props.Add(Prop.Box(new(20, 20, 2), new(1, 5, 2))).Id;
        var environment = new TerrainEnvironment { Props = props, WaterLevel = 0 };
        using var ground = new WalkableGround(map, environment: environment);
        using var search = new RouteSearch(ground);
        using var field = new FlowField(ground, new(30, 20, 2));
        using var crowd = new CrowdSteering(ground, 1);
        using var world = Ground.EmptyWorld();
        using var streamer = Streamer.Start(tile => Ground.LevelTile(world, tile));
        CharacterState[] states = { map.PlaceCharacter(10, 20) };
        CrowdMember[] members = { new() { Speed = 3 } };
        crowd.Follow(ref members[0], field);
        var ball = new BallState { Position = new(5, 5, 5) };
        Expect.Equal(BytesAllocatedBy(() =>
        {
            Route route = search.Find(states[0].Position, new(30, 20, 2));
            int next = 0;
            var input = new CharacterInput { Velocity = ground.Follow(route.Waypoints, ref next, states[0], 3, 0.02) };
            map.MoveCharacter(ref states[0], input, 0.02, new() { Radius = 0.3f }, environment);
            map.MoveCharacters(states, stackalloc[] { input }, 0.02);
            states[0].ToBytes(stackalloc byte[CharacterState.ByteCount]);
            map.MoveBall(ref ball, 0.02, props: props);
            map.PlaceFeet(states[0].Position, stackalloc[] { states[0].Position }, stackalloc Foothold[1], out _);
            map.RestingPoseAt(5, 5, new(1, 0, 0), stackalloc Vec3[1]);
            _ = (field.StepAt(states[0].Position, out _), ground.CheckReach(default, default), props.DistanceTo(crate, default), props[crate]);
            crowd.Step(states, members, 0.02);
            streamer.Update(world, stackalloc Vec3d[1], wait: true);
            world.RaiseGround(new Brush { X = 4, Y = 4, Radius = 2 }, 1);
        }), 0);
    }
}
