// What the golden scenes leave out, on ground whose answers follow from arithmetic.
using System;
using System.IO;
using System.Linq;
using System.Numerics;
using TerrainQuery;

public struct Three<T>
{
    public T A, B, C;
}

static class Ground
{
    /// <summary>64 cells a side with z up, and the height slope·x + 2.</summary>
    public static TerrainMap Ramp(float slope = 0.25f) =>
        TerrainMap.FromSamples(new Layout { Columns = 65, Rows = 65 },
            Enumerable.Range(0, 65 * 65).Select(index => index % 65 * slope + 2).ToArray());

    public static TerrainMap Level() => Ramp(0);

    public static TerrainMap LevelTile(TerrainMap world, TileIndex index)
    {
        Layout layout = world.TileLayout(index);
        return TerrainMap.FromSamples(layout, Enumerable.Repeat(2f, layout.Columns * layout.Rows).ToArray());
    }

    public static TerrainMap EmptyWorld() => TerrainMap.Tiled(new Layout { Columns = 65, Rows = 65 }, SampleType.F32, 16);
}

static class QueryTests
{
    struct Tree
    {
        public byte Kind;
        public double X, Y;
        public Vector3 Crown;
    }

    public static void SettingsHaveTheLibrarysDefaultsForWhatIsNotSet()
    {
        var settings = new CharacterSettings { Radius = 0.5f };
        Expect.Equal((settings.Radius, settings.Height, settings.BorderIsWall), (0.5f, 1.8f, true));
        Expect.Equal(default(ArcOptions).Gravity, 9.81);
        Expect.Equal(new Layout { Columns = 3 }.SpacingX, 1);
    }

    public static void AMissIsNaNWithAStatusAndIsNotThrown()
    {
        using var map = Ground.Ramp();
        Expect.Equal(map.HeightAt(4, 9), 3);
        Expect.True(float.IsNaN(map.HeightAt(-1.0, 9.0)));
        Expect.Equal(map.SurfaceAt(-1, 9).Status, Status.Outside);
        Hit upwards = map.Raycast(new(4, 9, 8), new(0, 0, 5));
        Expect.True(!upwards && upwards.Status == Status.Clear && double.IsNaN(upwards.Point.X));
        Expect.True(Status.Hole.Message().Contains("hole"));
    }

    public static void ARefusalIsThrownWithItsCause()
    {
        using var map = Ground.Ramp();
        using var degrees = TerrainMap.FromSamples(new Layout { Units = Units.Degrees }, new float[2, 2]);
        var state = map.PlaceCharacter(5, 5);
        var ball = new BallState();
        Expect.Equal(Expect.Throws<TerrainException>(() => map.CastSphere(default, -1, default), "CastSphere: radius must be 0 or more, but is -1").Status, Status.Invalid);
        Expect.Throws<TerrainException>(() => map.Raycast(default, new(1, double.NaN, 1)), "Raycast: delta must be finite, but is (1, NaN, 1)");
        Expect.Throws<TerrainException>(() => map.CastArc(default, default, 1, new() { Gravity = -9.81 }), "options.Gravity must be 0 or more, but is -9.81");
        Expect.Throws<TerrainException>(() => degrees.Raycast(default, new(1, 1, 1)), "degrees");
        Expect.Throws<TerrainException>(() => map.MoveCharacter(ref state, default, 0.1, new() { Radius = -1 }), "radius");
        Expect.Throws<TerrainException>(() => map.PlaceCharacter(1, 1, new() { MaxSlope = 200 }), "max_slope");
        Expect.Throws<TerrainException>(() => map.MoveBall(ref ball, 0.1, new() { Radius = -1 }), "radius");
        Expect.Equal(Expect.Throws<TerrainException>(() => TerrainMap.Load("nöne.png"), "nöne.png").Status, Status.Io);
        Expect.Throws<TerrainException>(() => TerrainMap.Load(new byte[12], "odd.raw"), "LoadOptions.RawSize");
        Expect.Throws<TerrainException>(() => TerrainMap.FromSamples(new Layout { Columns = 3, Rows = 3 }, new float[8]));
        Expect.Throws<TerrainException>(() => map.SetHeights(new(0, 0, 3, 3), new float[8]));
        Expect.Throws<TerrainException>(() => map.Viewshed(new(5, 5, 2, 9), new Seen[10], out _));
        Expect.Throws<ArgumentException>(() => TerrainMap.Load("heightmap_data/island.png\0.txt"));
        Expect.Throws<ArgumentException>(() => map.HeightsAt(new float[3], new float[3], new float[2]), "equally long");
        Expect.Throws<ArgumentException>(() => map.HeightsAt(new float[3], new float[3], new float[3], statuses: new Status[2]));
        Expect.Throws<ArgumentException>(() => Vectors.Of(new Vector4[1]));
        Expect.Throws<ArgumentException>(() => Vectors.Of(new Three<int>[1]), "three floats");
        Expect.Throws<ArgumentException>(() => Vectors.Of(new Three<long>[1]));
        var sixFloats = new Three<Three<Vector2>>[1];
        Expect.Throws<ArgumentException>(() => Vectors.Of(new[] { sixFloats[0].A }));
        Expect.Throws<ArgumentException>(() => Vectors.Field<Three<Three<Vector2>>, Three<Vector2>>(sixFloats, in sixFloats[0].B));
        Expect.Equal(Vectors.Of(new Three<float>[2]).Length + Vectors.Of(new Three<double>[1]).Length, 3);
        Expect.Throws<ArgumentOutOfRangeException>(() => map.TileLayout(new(1, 0)));
    }

    public static void LoadOptionsReachTheReader()
    {
        using var map = TerrainMap.Load(new byte[] { 1, 2, 3, 4, 5, 9 }, "six.raw", new LoadOptions
        {
            RawType = RawType.U8, RawSize = (3, 2), Spacing = (2, 4), Origin = (10, 20), HeightScale = 2, HeightOffset = 100,
            Nodata = 9, Diagonal = Diagonal.Anti, Up = UpAxis.Y, FlipRows = true, StoreFloats = true,
        });
        Expect.Equal(map.Extent, new Extent(10, 20, 14, 24));
        Expect.Equal((map.Layout.Diagonal, map.Layout.Up, map.SampleType), (Diagonal.Anti, UpAxis.Y, SampleType.F32));
        Expect.Equal(map.SampleHeight(0, 0), 108);
        Expect.True(float.IsNaN(map.SampleHeight(2, 0)));
        Expect.Throws<TerrainException>(() => TerrainMap.Load("heightmap_data/island.png", new() { MaxSamples = 9 }));
    }

    public static void BatchesReadFloatsDoublesAndTheCallersOwnStructs()
    {
        using var map = Ground.Ramp();
        Tree[] trees = { new() { Kind = 1, X = 4, Y = 1, Crown = new(8, 1, 14) }, new() { X = -4, Y = 1, Crown = new(16, 1, 26) } };
        var heights = new float[2];
        var statuses = new Status[2];
        Expect.Equal(map.HeightsAt(Numbers.Field<Tree>(trees, in trees[0].X), Numbers.Field<Tree>(trees, in trees[0].Y), heights, -1, statuses), 1);
        Expect.Same(heights, 3, -1);
        Expect.Same(statuses, Status.Ok, Status.Outside);
        Expect.Throws<ArgumentException>(() => Numbers.Field<Tree>(trees, in trees[1].X));
        Expect.Equal(map.HeightsAt(Array.Empty<float>(), Array.Empty<float>(), default), 0);

        double[] places = { 4.4, 8 };
        map.BilinearHeightsAt(places, places, heights);
        Expect.Same(heights, 3.1f, 4);
        map.NearestHeightsAt(places, places, heights);
        Expect.Same(heights, 3, 4);

        Vec3[] down = { new(0, 0, -20), new(0, 0, -40) };
        var hits = new Hit[2];
        Expect.Equal(map.Raycasts(Vectors.Field<Tree, Vector3>(trees, in trees[0].Crown), down, hits), 0);
        Expect.Same(hits.Select(hit => hit.Fraction), 0.5, 0.5);
    }

    public static void EveryOtherBatchGivesWhatItsSingleCallGives()
    {
        using var map = Ground.Ramp();
        Vec3d[] from = { new(9, 9, 8), new(30, 5, 12) }, other = { new(9, 10, 9), new(31, 5, 1) }, by = { new(9, 1, -9), new(0, 1, 9) };
        var hits = new Hit[2];
        var sights = new Status[2];
        var points = new GroundPoint[2];
        var both = Enumerable.Range(0, 2);
        map.CastSpheres(from, 0.5f, by, hits);
        Expect.Same(hits.Select(hit => hit.Fraction), both.Select(i => map.CastSphere(from[i], 0.5f, by[i]).Fraction).ToArray());
        map.CastCapsules(from, other, 0.5f, by, hits);
        Expect.Same(hits.Select(hit => hit.Fraction), both.Select(i => map.CastCapsule(from[i], other[i], 0.5f, by[i]).Fraction).ToArray());
        map.CastArcs(from, by, 4, hits);
        Expect.Same(hits.Select(hit => hit.Fraction), both.Select(i => map.CastArc(from[i], by[i], 4).Fraction).ToArray());
        map.GroundPoints(from, points);
        Expect.Same(points.Select(point => point.Point), from.Select(point => map.Ground(point).Point).ToArray());
        map.LinesOfSight(from, other, sights);
        Expect.Same(sights, Status.Clear, Status.Ok);
        Expect.True(map.CanSee(from[0], other[0]) && !map.CanSee(from[1], other[1]));
        map.CurvedLinesOfSight(from, other, 1e-7, sights);
        Expect.Same(sights, Status.Clear, Status.Ok);

        map.ScanRays(new[] { new ScanPose(new(8, 8, 9), Rotation.Identity) }, new ScanRay[] { new(default, new(0, 0, -10)), new(new(4, 0, 0), new(0, 0, -10)) }, hits);
        Expect.Same(hits.Select(hit => hit.Point.Z), 4, 5);

        var states = from.Select(place => map.PlaceCharacter(place.X, place.Y)).ToArray();
        var input = new CharacterInput { Velocity = new(3, 0, 0), Jump = true };
        CharacterState alone = states[1];
        map.MoveCharacter(ref alone, input, 0.1);
        Expect.Equal(map.MoveCharacters(states, new[] { default, input }, 0.1), 0);
        Expect.Equal((states[1].Position, states[1].Stance), (alone.Position, Stance.Airborne));
        var balls = new[] { new BallState { Position = from[0] } };
        map.MoveBalls(balls, 0.1, new() { Gravity = 10 });
        Expect.Near(balls[0].Velocity.Z, -1);
    }

    public static void AStateSurvivesItsBytes()
    {
        using var map = Ground.Ramp();
        CharacterState state = map.PlaceCharacter(7, 9);
        var bytes = new byte[CharacterState.ByteCount];
        state.ToBytes(bytes);
        Expect.Equal((CharacterState.FromBytes(bytes).Position, CharacterState.FromBytes(bytes).Stance), (state.Position, Stance.Grounded));
        Array.Fill(bytes, byte.MaxValue);
        Expect.Throws<TerrainException>(() => CharacterState.FromBytes(bytes));
        Expect.Equal(map.PlaceCharacter(-7, 9).Status, Status.Outside);
    }

    public static void FeetAndWheelsRestOnTheRamp()
    {
        using var map = Ground.Ramp();
        var feet = new Foothold[2];
        map.PlaceFeet(new(8, 8, 4), new Vec3d[] { new(7.6, 8, 4), new(8.4, 8, 4) }, feet, out float pelvisDrop);
        Expect.Near(feet[0].Target.Z, 3.9);
        Expect.Near(pelvisDrop, 0.1);
        float[] gaps = { 9, 9, 9 };
        RestingPose pose = map.RestingPoseAt(8, 8, new(1, 0, 0), new Vec3[] { new(1, 0, 0), new(-1, 1, 0), new(-1, -1, 0) }, gaps: gaps);
        Expect.Near(pose.Position.Z, 4);
        Expect.Near(map.SlopeOf(pose.Normal), Math.Atan(0.25) * 180 / Math.PI, 0.01);
        Expect.Near(gaps.Max(), 0, 0.01);
    }

    public static void PlanesAndTrianglesNeedNoMap()
    {
        TerrainPlane plane = TerrainPlane.Through(new(0, 0, 1), new(1, 0, 1), new(0, 1, 1));
        Expect.Equal(plane.SignedDistance(new(5, 5, 4)), 3);
        Expect.Equal(plane.ClosestPoint(new(5, 5, 4)), new Vec3d(5, 5, 1));
        Expect.True(TerrainPlane.FromNormal(new(0, 0, 2), 2).Contains(new(7, 7, 1)));
        var triangle = new Triangle { A = new(0, 0, 0), B = new(4, 0, 4), C = new(0, 4, 0) };
        Expect.Equal(triangle.HeightAt(new(1, 1, 9), WorldAxis.Z), 1);
        Expect.Equal(triangle.WeightsAt(new(1, 1, 9), WorldAxis.Z), new Vec3d(0.5, 0.25, 0.25));
    }

    public static void PropsAreFoundMovedAndRemoved()
    {
        using var map = Ground.Level();
        using var props = new Props(map);
        PropId id = props.Add(Prop.Sphere(new(5, 5, 2), 1)).Id;
        using Props before = props.Clone();
        Expect.Equal(props.Move(id, new(9, 5, 2)).After, new Extent(8, 4, 10, 6));
        Expect.Equal(before[id].Centre.X, 5);
        props.Replace(id, Prop.Box(new(9, 5, 2), new(1, 1, 3)));
        Expect.Near(props.DistanceTo(id, new(12, 5, 3)).Distance, 2);
        props.RestOn(id, 9, 5, 0.5f, out double top, out _);
        Expect.Near(top, 5);
        var found = new PropId[1];
        Expect.Equal((props.InBox(default, new(20, 20, 20), found), found[0]), (1, id));
        props.Remove(id);
        Expect.Throws<TerrainException>(() => _ = props[id]);
    }

    public static void ViewsAndGeoreferencesAreReadable()
    {
        using var map = Ground.Level();
        var observer = new Observer(32, 32, 2, 3);
        GridRect window = map.SamplesInView(observer);
        var mask = new Seen[window.Columns * window.Rows];
        Expect.Equal(map.Viewsheds(new[] { observer, new(-9, 0, 2, 3) }, mask, new() { Window = window, TargetHeight = 1 }), 1);
        Expect.Equal(mask.Count(seen => seen == Seen.Visible), 29);  // The lattice points in a circle of radius 3.
        Expect.True(map.PassesOverMap(new(-5, 5, 0), new(5, 5, 0)) && map.GetGeoreference() == null);
        Expect.Equal(map.GroundAlong(new(-5, 5, 0), new(-4, 5, 0)), Status.Outside);

        using var earth = TerrainMap.Load(new byte[4], "four.raw", new() { RawType = RawType.U8, Crs = "EPSG:4326", Spacing = (0.01, 0.01), Origin = (0, 0) });
        Expect.Equal(earth.GetGeoreference()!.SystemName, "WGS 84 (EPSG:4326)");
        Expect.Equal(earth.WrapLongitude(367.5), 7.5);
        Expect.Near(earth.StepLength(0, 0, 0.001, 0), 111.319, 0.001);
        Expect.Near(earth.PlanetCurvature(0) * 6.371e6, 1, 0.01);
        Expect.Near(earth.PlanetCurvature() / earth.PlanetCurvature(0), 6.0 / 7);
        earth.CheckSlopes();
        Expect.Throws<TerrainException>(earth.CheckShapes, "LoadOptions.Metric");

        using var toUtm = CoordinateTransform.Between("EPSG:4326", "EPSG:32631");
        using var ontoMap = CoordinateTransform.Onto(earth, "EPSG:32631");
        double[] xs = { 3 }, ys = { 0 };
        toUtm.Forward(xs, ys);
        Expect.Near(xs[0], 500000);
        ontoMap.Forward(xs, ys);
        Expect.Near(xs[0], 3);
        ontoMap.Backward(xs, ys);
        Expect.Near(xs[0], 500000);
    }

    public static void EditsReadBackAndMeshesAreSaved()
    {
        using var map = TerrainMap.FromSamples(new Layout { Columns = 3, Rows = 2 }, new ushort[6]);
        var cells = new GridRect(0, 0, 2, 1);
        using TerrainMap copy = map.Clone();
        map.SetSamples<ushort>(cells, new ushort[] { 7, 8 });
        map.SetHoles(cells, new[] { Cut.None, Cut.Both });
        map.SetHole(2, cut: false);
        map.SetMaterials(cells, new byte[] { 4, 5 });
        map.SetLayer(2, cells, new float[] { 1, 2, 3, 4 }, channels: 2);
        var (samples, heights, cuts, materials, layer) = (new ushort[2], new float[2], new Cut[2], new byte[2], new float[4]);
        map.ReadSamples<ushort>(cells, samples);
        map.ReadHeights(cells, heights);
        map.ReadHoles(cells, cuts);
        map.ReadMaterials(cells, materials);
        map.ReadLayer(2, cells, layer, channels: 2);
        Expect.Same<ushort>(samples, 7, 8);
        Expect.Same(heights, 7, 8);
        Expect.Same(cuts, Cut.None, Cut.Half1);
        Expect.Same<byte>(materials, 4, 5);
        Expect.Same(layer, 1, 2, 3, 4);
        Expect.Equal((map.TriangleOf(3).Status, copy.SampleHeight(0, 0)), (Status.Hole, 0));
        Expect.True(copy.Revision != map.Revision);
        copy.Revision = map.Revision;
        Expect.Equal(copy.Revision, map.Revision);
        map.StoreFloats();
        Expect.Equal(map.SampleType, SampleType.F32);

        map.SaveMesh("ü.obj", MeshFormat.Obj, new GridRect(1, 0, 1, 1));
        Expect.Equal(File.ReadLines("ü.obj").Count(line => line.StartsWith("f ")), 1);
        File.WriteAllBytes("mask.pgm", System.Text.Encoding.ASCII.GetBytes("P5 2 1 255\n\0\t"));
        map.LoadHoles("mask.pgm");
        map.LoadMaterials("mask.pgm");
        map.ReadHoles(cells, cuts);
        map.ReadMaterials(cells, materials);
        Expect.Same(cuts, Cut.Both, Cut.None);
        Expect.Same<byte>(materials, 0, 9);
    }
}
