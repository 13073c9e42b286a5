// The hash of tests/support/digest.hpp, and the questions of tests/support/probes.cpp.
using System;
using System.Linq;
using TerrainQuery;

sealed class Digest
{
    static readonly Stance[] StancesInCpp = { Stance.Grounded, Stance.Sliding, Stance.Airborne, Stance.Wading, Stance.Swimming, Stance.Diving };

    public ulong Value { get; private set; }

    public Digest Add(params object[] values)
    {
        foreach (object value in values)
        {
            _ = value switch
            {
                float number => Mix((uint)BitConverter.SingleToInt32Bits(number)),
                double number => Mix((ulong)BitConverter.DoubleToInt64Bits(number)),
                ulong number => Mix(number),
                Vec3 v => Add(v.X, v.Y, v.Z),
                Vec3d v => Add(v.X, v.Y, v.Z),
                Surface s => Answer(s.Status, s.Height, s.Normal, s.Triangle, s.Material),
                GroundPoint p => Answer(p.Status, p.Point, p.Normal, p.Distance, p.Triangle, p.Material),
                Overlap o => Answer(o.Status, o.Point, o.Normal, o.Depth, o.Triangle, o.Material),
                Hit h => Answer(h.Status, Parts(h)),
                Triangle t => Answer(t.Status, Parts(t)),
                CharacterState s => Add(s.Position, s.Velocity, s.Drift, s.GroundNormal, s.OnPlane ? (int)s.Plane : -1, s.Triangle, s.Material,
                    Array.IndexOf(StancesInCpp, s.Stance), s.Underground, s.Carried, s.Status, s.Blocked, s.Crushed, s.Landed, s.LandingSpeed),
                _ => Mix((ulong)Convert.ToInt64(value)),
            };
        }
        return this;
    }

    public Digest Answer(Status status, params object[] values) => status == Status.Ok ? Add(status).Add(values) : Add(status);

    public static object[] Parts(Hit h) => new object[] { h.Fraction, h.Point, h.Normal, h.Triangle, h.Material, h.StartedInside };

    public static object[] Parts(Triangle t) => new object[] { t.A, t.B, t.C, t.Id, t.Material };

    Digest Mix(ulong bits)
    {
        Value = Dice.Scramble(Value + 1) ^ bits;
        return this;
    }
}

/// <summary>A random shot in the world's coordinates, with its place seen from above.</summary>
sealed class Question
{
    public static readonly string[] Kinds =
    {
        "height_at", "surface_at", "slope_at", "triangle_at", "smooth_normal_at", "bilinear_height_at", "nearest_height_at",
        "align_to_ground", "closest_point", "rest_at", "ground", "overlap_sphere", "overlap_capsule", "height_range_in",
        "triangles_in_box", "raycast", "line_of_sight", "cast_sphere", "cast_capsule",
    };

    readonly Vec3d a, b, delta;
    readonly float radius;
    readonly double x, y;

    public Question(TestMap map, Dice dice)
    {
        double cells = dice.Size(0.02, 8);
        radius = (float)(cells * map.Cell);
        Vec3d start = map.PointAbove(dice, -0.5, 3 + 2 * cells, 1.5);
        start.X = dice.Below(8) == 0 ? map.At(dice.Below(map.Layout.Columns), 0).X : start.X;
        Vec3d axis = dice.Direction();
        b = map.SwapUp(start + dice.Size(0.1, 5) * map.Cell * axis);
        Vec3d way = dice.Direction();
        way.Z = dice.Below(4) == 0 ? way.Z : -Math.Abs(way.Z);
        int level = dice.Below(4) == 0 ? dice.Below(3) : -1;
        way = new(level == 0 ? 0 : way.X, level == 1 ? 0 : way.Y, level == 2 ? 0 : way.Z);
        delta = map.SwapUp(dice.Size(0.1, 50) * map.Cell * way);
        (a, x, y) = (map.SwapUp(start), start.X, start.Y);
    }

    public ulong Ask(TerrainMap map, string kind)
    {
        var reply = new Digest();
        Surface surface = map.SurfaceAt(x, y);
        return (kind switch
        {
            "height_at" => reply.Answer(surface.Status, map.HeightAt(x, y)),
            "slope_at" => reply.Answer(surface.Status, map.SlopeAt(x, y)),
            "triangle_at" => reply.Add(map.TriangleAt(x, y)),
            "smooth_normal_at" => reply.Answer(map.SmoothNormalAt(x, y, out Vec3 normal), normal),
            "bilinear_height_at" => reply.Answer(map.BilinearHeightAt(x, y, out float height), height),
            "nearest_height_at" => reply.Answer(map.NearestHeightAt(x, y, out float height), height),
            "align_to_ground" when surface => Align(reply, map, surface),
            "align_to_ground" or "surface_at" => reply.Add(surface),
            "closest_point" => reply.Add(map.ClosestPoint(a)),
            "rest_at" => reply.Add(map.RestAt(x, y, radius)),
            "ground" => reply.Add(map.Ground(a, new() { Mode = GroundMode.Vertical, Radius = radius })),
            "overlap_sphere" => reply.Add(map.OverlapSphere(a, radius)),
            "overlap_capsule" => reply.Add(map.OverlapCapsule(a, b, radius)),
            "height_range_in" => reply.Answer(map.HeightRangeIn(new(x, y, x + radius, y + radius), out HeightRange range), range.Lowest, range.Highest),
            "triangles_in_box" => Triangles(reply, map),
            "raycast" => reply.Add(map.Raycast(a, delta)),
            "line_of_sight" => reply.Add(map.LineOfSight(a, a + delta)),
            "cast_sphere" => reply.Add(map.CastSphere(a, radius, delta)),
            "cast_capsule" => reply.Add(map.CastCapsule(a, b, radius, delta)),
            _ => throw new ArgumentException(kind),
        }).Value;
    }

    Digest Align(Digest reply, TerrainMap map, Surface surface)
    {
        const int InvalidInCpp = 6;
        try
        {
            Rotation tilt = map.AlignToGround(surface.Normal, delta);
            return reply.Answer(Status.Ok, tilt.X, tilt.Y, tilt.Z, tilt.W);
        }
        catch (TerrainException refusal) when (refusal.Status == Status.Invalid)
        {
            return reply.Add(InvalidInCpp);
        }
    }

    Digest Triangles(Digest reply, TerrainMap map)
    {
        var triangles = new Triangle[24];
        Vec3d reach = new(radius, radius, radius);
        Vec3d min = new(Math.Min(a.X, b.X), Math.Min(a.Y, b.Y), Math.Min(a.Z, b.Z));
        Vec3d max = new(Math.Max(a.X, b.X), Math.Max(a.Y, b.Y), Math.Max(a.Z, b.Z));
        reply.Answer(map.TrianglesInBox(min - reach, max + reach, triangles, out long count), count);
        return reply.Add(triangles.Take((int)count).SelectMany(Digest.Parts).ToArray());
    }
}
