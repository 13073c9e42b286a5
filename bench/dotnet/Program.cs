// Times the C# package beside C and C++, in turns, and fails if their answers differ.
using System;
using System.Diagnostics;
using System.Linq;
using System.Runtime.InteropServices;
using TerrainQuery;

static class Program
{
    const string Peers = "terrain_dotnet_peers";
    const int Size = 1025, Pool = 1 << 16, Batch = 4096, Rounds = 60;

    [DllImport(Peers)] static extern double make_map(int size, ref ushort samples);
    [DllImport(Peers)] static extern void make_probes(int probing, int count, ref Vec3d froms, ref Vec3d deltas);
    [DllImport(Peers)] static extern void c_heights(TerrainMap map, int count, ref double xs, ref double ys, ref float heights);
    [DllImport(Peers)] static extern int cpp_heights(int count, ref double xs, ref double ys, ref float heights);
    [DllImport(Peers)] static extern int cpp_surfaces(int count, ref double xs, ref double ys, ref float heights, ref Vec3 normals);
    [DllImport(Peers)] static extern int cpp_probes(int probing, int count, ref Vec3d froms, ref Vec3d deltas);

    static void Main()
    {
        var samples = new ushort[Size * Size];
        using var map = TerrainMap.FromSamples(new Layout { Columns = Size, Rows = Size, HeightScale = make_map(Size, ref samples[0]) }, samples);
        var random = new Random(1);
        double[] Coordinates() => Enumerable.Range(0, Pool).Select(_ => random.NextDouble() * (Size - 1)).ToArray();
        double[] xs = Coordinates(), ys = Coordinates();
        var (heights, normals, hits, nearest) = (new float[Batch], new Vec3[Batch], new Hit[Batch], new GroundPoint[Batch]);

        Console.WriteLine($"{"Work",-28}{"C#, ns",8}{"Peer",6}{"ns",8}{"Time ratio",12}{"Target",8}");
        Compare("One height", "C", 1.5,
            first => OneByOne(map, xs.AsSpan(first, Batch), ys.AsSpan(first, Batch), heights),
            first => { c_heights(map, Batch, ref xs[first], ref ys[first], ref heights[0]); return heights[^1]; });
        Compare("Batch of heights", "C++", 1.1,
            first => map.HeightsAt(xs.AsSpan(first, Batch), ys.AsSpan(first, Batch), heights) + heights[^1],
            first => cpp_heights(Batch, ref xs[first], ref ys[first], ref heights[0]) + heights[^1]);
        Compare("Batch of heights and normals", "C++", 1.1,
            first => map.SurfacesAt(xs.AsSpan(first, Batch), ys.AsSpan(first, Batch), heights, normals) + normals[^1].X,
            first => cpp_surfaces(Batch, ref xs[first], ref ys[first], ref heights[0], ref normals[0]) + normals[^1].X);

        var (froms, deltas) = (new Vec3d[Pool], new Vec3d[Pool]);
        void CompareProbes(string work, int probing, Func<int, double> ours)
        {
            make_probes(probing, Pool, ref froms[0], ref deltas[0]);
            Compare(work, "C++", 1.1, ours, first => cpp_probes(probing, Batch, ref froms[first], ref deltas[first]));
        }
        CompareProbes("Batch of ray-sight", 0, first => map.Raycasts(froms.AsSpan(first, Batch), deltas.AsSpan(first, Batch), hits));
        CompareProbes("Batch of sphere-step", 1, first => map.CastSpheres(froms.AsSpan(first, Batch), 0.3f, deltas.AsSpan(first, Batch), hits));
        CompareProbes("Batch of closest-1m", 2, first => map.GroundPoints(froms.AsSpan(first, Batch), nearest));
    }

    static float OneByOne(TerrainMap map, ReadOnlySpan<double> xs, ReadOnlySpan<double> ys, Span<float> heights)
    {
        for (int index = 0; index < xs.Length; ++index)
        {
            heights[index] = map.HeightAt(xs[index], ys[index]);
        }
        return heights[^1];
    }

    /// <summary>A contestant answers one batch of the pool, and returns a number that depends on its answers.</summary>
    static void Compare(string work, string peer, double target, params Func<int, double>[] contestants)
    {
        double[] best = { double.MaxValue, double.MaxValue }, checks = { 0, 0 };
        for (int turn = 0; turn < 2 * Rounds; ++turn)
        {
            long start = Stopwatch.GetTimestamp();
            for (int first = 0; first < Pool; first += Batch)
            {
                checks[turn % 2] += contestants[turn % 2](first);
            }
            best[turn % 2] = Math.Min(best[turn % 2], (Stopwatch.GetTimestamp() - start) * 1e9 / Stopwatch.Frequency / Pool);
        }
        if (checks[0] != checks[1])
        {
            throw new Exception($"{work}: C# and {peer} gave different answers");
        }
        double ratio = best[0] / best[1];
        Console.WriteLine($"{work,-28}{best[0],8:F2}{peer,6}{best[1],8:F2}{ratio,12:F2}{target,8:F1}{(ratio > target ? "  MISSED" : "")}");
    }
}
