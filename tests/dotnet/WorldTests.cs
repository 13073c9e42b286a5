// Tiles, navigation, and the lives of handles.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;
using TerrainQuery;

static class WorldTests
{
    static readonly Vec3d[] Player = { new(8, 8, 0) };

    static void CollectGarbage()
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
        GC.Collect();
    }

    public static void AStreamerCallsTheGamesSourceAndReportsWhatItThrows()
    {
        using var world = Ground.EmptyWorld();
        using var streamer = Streamer.Start(
            tile => tile.Column == 0 ? Ground.LevelTile(world, tile) : throw new Exception("the server is down"), new() { Radius = 2 });
        CollectGarbage();
        Expect.Same(streamer.Update(world, Player, wait: true).Attached.ToArray(), new TileIndex(0, 0));
        CollectGarbage();
        Expect.Equal(world.HeightAt(8, 8), 2);
        Expect.Equal(world.SurfaceAt(40, 8).Status, Status.NotLoaded);
        Expect.Throws<TerrainException>(() => streamer.Update(world, new Vec3d[] { new(40, 8, 0) }, wait: true), "the server is down");
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static TerrainMap CloneOfAWorldWithASource()
    {
        TerrainMap layouts = Ground.EmptyWorld();
        using var world = Ground.EmptyWorld();
        world.SetSource(tile => Ground.LevelTile(layouts, tile));
        return world.Clone();
    }

    public static void ACloneKeepsItsSourceAndIsSavedAndStreamedBack()
    {
        using (TerrainMap clone = CloneOfAWorldWithASource())
        {
            CollectGarbage();
            clone.RaiseGround(new Brush { X = 8, Y = 8, Radius = 2 }, 1);
            clone.Save("world.terrain", compressed: false);
        }
        using var file = BakedFile.Open("world.terrain");
        using TerrainMap world = file.EmptyWorld();
        using (var streamer = Streamer.Start(file, new() { Radius = 2 }))
        {
            streamer.Update(world, Player, wait: true);
        }
        Expect.Equal(world.HeightAt(8, 8), 3);
        using TerrainMap tile = file.ReadTile(new(3, 3));
        world.Attach(new(3, 3), tile);
        Expect.True(world.IsAttached(new(3, 3)) && !world.IsAttached(new(2, 3)));
        Expect.Equal(world.TileSamples(new(3, 3)), new GridRect(48, 48, 17, 17));

        using var fromPicture = Streamer.Start("heightmap_data/island.png", out TerrainMap island, tileCells: 64);
        using var whole = TerrainMap.Load("heightmap_data/island.png");
        fromPicture.Update(island, Player, wait: true);
        Expect.Equal(island.HeightAt(8, 8), whole.HeightAt(8, 8));
        island.Dispose();
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static WeakReference AWorldWhoseSourceRefersToIt()
    {
        TerrainMap world = Ground.EmptyWorld();
        world.SetSource(tile => Ground.LevelTile(world, tile));
        return new WeakReference(world);
    }

    public static void AForgottenWorldIsCollected()
    {
        WeakReference world = AWorldWhoseSourceRefersToIt();
        CollectGarbage();
        Expect.True(!world.IsAlive);
    }

    public static void AHandleThatIsDisposedOfThrowsButLastsForThoseThatStandOnIt()
    {
        TerrainMap map = Ground.Level();
        var ground = new WalkableGround(map);
        var search = new RouteSearch(ground);
        map.Dispose();
        map.Dispose();
        ground.Dispose();
        Expect.Throws<ObjectDisposedException>(() => map.HeightAt(1, 1));
        Expect.True(!map.IsClosed);
        Expect.Near(search.Find(new(2, 2, 2), new(32, 42, 2)).Length, 50);
        search.Dispose();
        Expect.True(map.IsClosed && ground.IsClosed);
    }

    public static void AWorldLastsUntilItsStreamersThreadHasEnded()
    {
        TerrainMap world = Ground.EmptyWorld();
        using ManualResetEventSlim hasBegun = new(), mayGoOn = new();
        var streamer = Streamer.Start(tile =>
        {
            hasBegun.Set();
            mayGoOn.Wait();
            return Ground.LevelTile(world, tile);
        }, new() { Radius = 2 });
        streamer.Update(world, Player);
        Expect.True(hasBegun.Wait(30_000));
        world.Dispose();
        bool hasLasted = !world.IsClosed;
        mayGoOn.Set();
        streamer.Dispose();
        Expect.True(hasLasted && world.IsClosed);
    }

    public static void AMapBecomesATileOnlyOnceNothingStandsOnIt()
    {
        foreach (bool isStreamed in new[] { false, true })
        {
            using TerrainMap world = Ground.EmptyWorld(), tile = Ground.LevelTile(world, default);
            void Hand()
            {
                if (!isStreamed)
                {
                    world.Attach(default, tile);
                    return;
                }
                using var streamer = Streamer.Start(_ => tile, new() { Radius = 2 });
                streamer.Update(world, Player, wait: true);
            }
            foreach (WalkableGround ground in new WalkableGround[] { new(tile), new(tile) })
            {
                Expect.Throws<Exception>(Hand, "cannot become a tile");
                Expect.Equal(ground.CheckReach(new(2, 2, 2), new(9, 9, 2)), Status.Ok);
                ground.Dispose();
            }
            Hand();
            Expect.Equal(world.HeightAt(8, 8), 2);
        }
    }

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    delegate IntPtr Allocate(IntPtr context, nuint bytes, nuint alignment);

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    delegate void Release(IntPtr context, IntPtr memory, nuint bytes, nuint alignment);

    public static void AnAllocatorGetsItsContextAndAllOfItsMemoryBack()
    {
        const int Context = 77;
        var blocks = new Dictionary<IntPtr, IntPtr>();
        Allocate allocate = (context, bytes, alignment) =>
        {
            if (context != Context)
            {
                return default;
            }
            IntPtr block = Marshal.AllocHGlobal((nint)(bytes + alignment)), aligned = (nint)(((nuint)block + alignment - 1) & ~(alignment - 1));
            blocks[aligned] = block;
            return aligned;
        };
        Release release = (context, memory, _, _) => Marshal.FreeHGlobal(context == Context && blocks.Remove(memory, out IntPtr block) ? block : default);
        var allocator = new TerrainAllocator
        {
            Allocate = Marshal.GetFunctionPointerForDelegate(allocate), Release = Marshal.GetFunctionPointerForDelegate(release), Context = Context,
        };
        using var level = Ground.Level();
        Props OneProp()
        {
            var props = new Props(level, allocator);
            props.Add(Prop.Sphere(default, 1));
            return props;
        }
        Func<TerrainHandle>[] makers =
        {
            () => TerrainMap.FromSamples(default, new float[9, 9], allocator),
            () => TerrainMap.Tiled(level.Layout, SampleType.F32, 16, allocator),
            () => TerrainMap.Load("heightmap_data/island.png", new() { Allocator = allocator }),
            OneProp,
        };
        foreach (Func<TerrainHandle> make in makers)
        {
            using (make())
            {
                Expect.True(blocks.Count > 0);
            }
            Expect.Equal(blocks.Count, 0);
        }
        allocator.Context = default;
        Expect.Equal(Expect.Throws<TerrainException>(() => makers[0]()).Status, Status.OutOfMemory);
        GC.KeepAlive((allocate, release));
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static WeakReference FollowAFieldThatIsThenDisposedOf(WalkableGround ground, CrowdSteering crowd, ref CrowdMember member)
    {
        using var field = new FlowField(ground, new(20, 10, 2), maxCost: 3);
        crowd.Follow(ref member, field);
        return new WeakReference(field);
    }

    public static void ACrowdForgetsAFieldThatIsGoneAndTakesNoLaterOneForIt()
    {
        using var map = Ground.Level();
        using var ground = new WalkableGround(map);
        using var crowd = new CrowdSteering(ground, 2);
        CharacterState[] states = { map.PlaceCharacter(10, 10), map.PlaceCharacter(10, 14) };
        CrowdMember[] members = { new() { Speed = 3 }, new() { Speed = 3 } };
        // In several rounds, since the later field only sometimes gets the same address.
        for (int round = 0; round < 8; ++round)
        {
            WeakReference gone = FollowAFieldThatIsThenDisposedOf(ground, crowd, ref members[1]);
            using var later = new FlowField(ground, new(5, 10, 2), maxCost: 3);
            crowd.Follow(ref members[0], later);
            Expect.Throws<InvalidOperationException>(() => crowd.Step(states, members, 0.05), "Member 1");
            members[1].Stop();
            Expect.Equal(crowd.Step(states, members, 0.05), 0);
            CollectGarbage();
            Expect.True(!gone.IsAlive);
        }
        Expect.Throws<ArgumentException>(() => crowd.Step(new CharacterState[3], new CrowdMember[3], 0.05), "capacity is 2");
        Expect.Throws<ArgumentNullException>(() => crowd.Follow(ref members[0], null!));
        Expect.Throws<ArgumentOutOfRangeException>(() => new CrowdSteering(ground, -1));
    }

    public static void AResultThatNothingHasFilledInIsNoAnswer()
    {
        Expect.True(!((bool)default(Hit) || default(Surface) || default(GroundPoint) || default(Triangle) || default(Route)));
        Expect.Equal(default(Hit).Status, Status.Invalid);
        using var map = TerrainMap.FromSamples(default, new float[9, 9]);
        using var ground = new WalkableGround(map);
        using var search = new RouteSearch(ground);
        Expect.True((bool)map.SurfaceAt(0, 0) && (bool)map.Raycast(default(Vec3d), new Vec3d(0, 0, -1)));
        Expect.True(search.Find(new(4, 4, 0), new(4, 4, 0)));
    }

    public static void ACharacterFollowsARouteAroundAWall()
    {
        using var map = Ground.Level();
        using var props = new Props(map);
        var environment = new TerrainEnvironment { Props = props };
        using var ground = new WalkableGround(map, environment: environment, materialCosts: new[] { 1, float.PositiveInfinity });
        ulong revision = ground.Revision;
        ground.Repair(props.Add(Prop.Box(new(20, 20, 2), new(0.5f, 8, 3))));
        ground.Repair(map.PaintMaterial(new Brush { X = 50, Y = 50, Radius = 4 }, 1));
        ground.Repair(new[] { new TileIndex(0, 0) });
        Expect.True(ground.Revision != revision && ground.MemoryBytes > 0);

        Vec3d start = new(10, 20, 2), goal = new(30, 20, 2), swamp = new(50, 50, 2);
        Expect.Equal(ground.CheckStraightWay(start, goal), Status.Obstructed);
        Expect.Equal(ground.CheckReach(start, goal), Status.Ok);
        Expect.Equal(ground.StandingPlace(swamp, out _), Status.Forbidden);
        Expect.True(ground.NearestStandingPlace(swamp, 9, out Vec3d shore) == Status.Ok && (shore - swamp).Length > 3);
        Expect.True(ground.IsOpenGround(start) && !ground.IsOpenGround(swamp));

        using var search = new RouteSearch(ground);
        Expect.Equal(search.Find(start, swamp).AtFault, RouteEnd.Goal);
        Route route = search.Find(start, goal, budget: 1);
        Expect.Equal(route.Status, Status.Unfinished);
        while (route.Status == Status.Unfinished)
        {
            route = search.Resume();
        }
        Expect.Near(route.Length, 2 * Math.Sqrt(9.5 * 9.5 + 8 * 8) + 1, 1.5);

        CharacterState walker = map.PlaceCharacter(start.X, start.Y);
        for (int tick = 0, next = 0; tick < 600 && next < route.Waypoints.Length; ++tick)
        {
            var input = new CharacterInput { Velocity = ground.Follow(route.Waypoints, ref next, walker, 4, 0.02) };
            map.MoveCharacter(ref walker, input, 0.02, environment: environment);
        }
        Expect.Near((walker.Position - goal).Length, 0, 0.1);
    }

    public static void ACrowdArrivesByFieldAndByGoalAndRefusesAFieldThatIsGone()
    {
        using var map = Ground.Level();
        using var ground = new WalkableGround(map);
        using var crowd = new CrowdSteering(ground, 2);
        var field = new FlowField(ground, new(20, 10, 2));
        Expect.True(field.StepAt(new(10, 10, 2), out FlowStep step) == Status.Ok && step.Direction.X > 0.9);
        CharacterState[] states = { map.PlaceCharacter(10, 10), map.PlaceCharacter(10, 14) };
        CrowdMember[] members = { new() { Speed = 3 }, new() { Speed = 3 } };
        crowd.Follow(ref members[0], field);
        members[1].Goal = new(20, 14, 2);
        var inputs = new CharacterInput[2];
        crowd.Steer(states, members, inputs, 0.05);
        Expect.True(inputs[0].Velocity.X > 0);
        for (int tick = 0; tick < 200; ++tick)
        {
            Expect.Equal(crowd.Step(states, members, 0.05), 0);
        }
        Expect.Same(members.Select(member => member.Activity), MemberActivity.Arrived, MemberActivity.Arrived);
        Expect.Near((states[1].Position - new Vec3d(20, 14, 2)).Length, 0, 1);

        field.Dispose();
        Expect.Throws<InvalidOperationException>(() => crowd.Step(states, members, 0.05), "Member 0");
        members[0].Stop();
        crowd.Step(states, members, 0.05);
        Expect.Equal(members[0].Activity, MemberActivity.Idle);
    }
}
