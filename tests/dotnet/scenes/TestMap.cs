// The maps and the random numbers of tests/support, step for step. A scene's hash proves the port.
using System;
using System.Collections.Generic;
using System.Linq;
using TerrainQuery;

sealed class Dice
{
    ulong state;

    public Dice(ulong seed) => state = seed;

    public Dice Copy() => new(state);

    public static ulong Scramble(ulong bits)
    {
        bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
        return bits ^ (bits >> 31);
    }

    ulong Bits() => Scramble(state += 0x9e3779b97f4a7c15);

    public double Uniform(double low, double high) => low + (high - low) * ((Bits() >> 11) / (double)(1UL << 53));

    public int Below(int count) => (int)(Bits() % (ulong)count);

    public float UpTo(double size) => (float)Uniform(-size, size);

    public Vec3 Vector(double size) => new(UpTo(size), UpTo(size), UpTo(size));

    public Vec3d Direction()
    {
        while (true)
        {
            Vec3d point = new(Uniform(-1, 1), Uniform(-1, 1), Uniform(-1, 1));
            if (point.Length is > 0.1 and <= 1 and var length)
            {
                return new(point.X / length, point.Y / length, point.Z / length);
            }
        }
    }

    public double Size(double low, double high)
    {
        int doublings = (int)(BitConverter.DoubleToInt64Bits(high / low) >> 52) - 1022;
        double start = low * (1 << Below(doublings));
        return Uniform(start, Math.Min(2 * start, high));
    }
}

enum Relief { Smooth, Stepped, Spiky, Flat }

sealed class TestMap
{
    const int LevelsPerCell = 256;

    public Layout Layout;
    public readonly SampleType Type;
    public readonly float[] Samples;

    public TestMap(Layout layout, Relief relief = Relief.Smooth, SampleType type = SampleType.F32, bool voids = false, ulong seed = 1)
    {
        double first = type == SampleType.I16 ? -700 : 0;
        double step = type == SampleType.F32 ? 0.37 : type == SampleType.U16 ? 21 : 1;
        Samples = Enumerable.Range(0, layout.Columns * layout.Rows)
            .Select(index => (float)(first + step * LevelAt(relief, seed, index % layout.Columns, index / layout.Columns))).ToArray();
        layout.HeightScale *= Math.Min(layout.SpacingX, layout.SpacingY) / (LevelsPerCell * step);
        layout.HeightOffset -= layout.HeightScale * first;
        (Layout, Type) = (layout, type);
        if (voids)
        {
            AddVoids(seed);
        }
    }

    public static readonly TestMap[] Assorted = Enumerable.Range(0, 32).Select(index =>
    {
        var (columns, rows) = new[] { (22, 15), (17, 17), (9, 35), (70, 19), (33, 18), (2, 7), (18, 24) }[index % 7];
        var (spacingX, spacingY, originX, originY) = new[]
        {
            (1, 1, 0, 0), (2, 0.5, -7.25, 3), (0.05, 0.07, 0.3, -0.41), (1, 1, 8000, -8000), (30, 30, 512345.67, 4123456.78),
        }[index % 5];
        var layout = new Layout
        {
            Columns = columns, Rows = rows, SpacingX = spacingX, SpacingY = spacingY, OriginX = originX, OriginY = originY,
            HeightScale = index % 11 % 4 == 3 ? -1 : 1, HeightOffset = new[] { 0, -40.3, 0, 2500 }[index % 13 % 4] * spacingX,
            Diagonal = (Diagonal)(index / 4 % 4), Up = (UpAxis)(index / 16),
        };
        return new TestMap(layout, (Relief)(index % 4), (SampleType)(index % 3), index % 11 % 3 == 2 && columns > 2, (ulong)index);
    }).ToArray();

    public double Cell => Math.Max(Layout.SpacingX, Layout.SpacingY);

    public TerrainMap Build() => Build(Layout, new(0, 0, Layout.Columns, Layout.Rows));

    public TerrainMap BuildTiled()
    {
        TerrainMap world = TerrainMap.Tiled(Layout, Type, 16);
        foreach (var (column, row) in Places(new(0, 0, world.TileCounts.Column, world.TileCounts.Row)))
        {
            using TerrainMap tile = Build(world.TileLayout(new(column, row)), world.TileSamples(new(column, row)));
            world.Attach(new(column, row), tile);
        }
        return world;
    }

    public Vec3d At(double column, double row) => new(Layout.OriginX + column * Layout.SpacingX, Layout.OriginY + row * Layout.SpacingY, 0);

    public Vec3d SwapUp(Vec3d point) => Layout.Up == UpAxis.Z ? point : new(point.X, point.Z, point.Y);

    public Vec3d Point(Dice dice, double margin = 0) =>
        At(dice.Uniform(-margin, Layout.Columns - 1 + margin), dice.Uniform(-margin, Layout.Rows - 1 + margin));

    public Vec3d PointAbove(Dice dice, double low, double high, double margin = 0)
    {
        static int Nearest(double cells, int count) => Math.Clamp((int)Math.Round(cells, MidpointRounding.AwayFromZero), 0, count - 1);
        Vec3d point = Point(dice, margin);
        double ground = Height(Nearest((point.X - Layout.OriginX) / Layout.SpacingX, Layout.Columns), Nearest((point.Y - Layout.OriginY) / Layout.SpacingY, Layout.Rows));
        while (double.IsNaN(ground))
        {
            ground = Height(dice.Below(Layout.Columns), dice.Below(Layout.Rows));
        }
        return new(point.X, point.Y, ground + dice.Uniform(low, high) * Cell);
    }

    static IEnumerable<(int Column, int Row)> Places(GridRect rect) =>
        from row in Enumerable.Range(rect.Row, rect.Rows) from column in Enumerable.Range(rect.Column, rect.Columns) select (column, row);

    TerrainMap Build(Layout layout, GridRect part)
    {
        var samples = Places(part).Select(place => Samples[place.Row * Layout.Columns + place.Column]);
        return Type switch
        {
            SampleType.U16 => TerrainMap.FromSamples(layout, samples.Select(sample => (ushort)sample).ToArray()),
            SampleType.I16 => TerrainMap.FromSamples(layout, samples.Select(sample => (short)sample).ToArray()),
            _ => TerrainMap.FromSamples(layout, samples.ToArray()),
        };
    }

    double Height(int column, int row)
    {
        float sample = Samples[row * Layout.Columns + column];
        return Layout.HasNodata && sample == Layout.Nodata ? double.NaN : Layout.HeightOffset + Layout.HeightScale * sample;
    }

    static int LevelAt(Relief relief, ulong seed, int column, int row)
    {
        double Noise(int period)
        {
            double Knot(int right, int up) =>
                Dice.Scramble(Dice.Scramble(seed + (ulong)period) + ((ulong)(row / period + up) << 32 | (uint)(column / period + right))) % 1024 / 1024.0;
            double Ease(double from, double to, int index)
            {
                double t = (double)(index % period) / period;
                return from + (to - from) * (t * t * (3 - 2 * t));
            }
            return Ease(Ease(Knot(0, 0), Knot(1, 0), column), Ease(Knot(0, 1), Knot(1, 1), column), row);
        }
        double hills = 7 * Noise(9) + 1.5 * Noise(4), grain = Noise(1);
        return relief switch
        {
            Relief.Smooth => (int)(hills * LevelsPerCell),
            Relief.Stepped => (int)(hills / 2) * 2 * LevelsPerCell,
            Relief.Spiky => (int)((grain > 0.9 ? 120 * (grain - 0.9) : grain) * LevelsPerCell),
            _ => LevelsPerCell,
        };
    }

    void AddVoids(ulong seed)
    {
        float marker = float.NaN;
        if (Type != SampleType.F32 || seed % 2 == 0)
        {
            Layout.HasNodata = true;
            Layout.Nodata = marker = Type == SampleType.U16 ? 65535 : -32768;
        }
        var dice = new Dice(seed);
        for (int index = 0; index < Samples.Length; ++index)
        {
            Samples[index] = dice.Below(40) == 0 ? marker : Samples[index];
        }
        int left = dice.Below(Layout.Columns), top = dice.Below(Layout.Rows);
        foreach (var (column, row) in Places(new(left, top, Math.Min(6, Layout.Columns - left), Math.Min(5, Layout.Rows - top))))
        {
            Samples[row * Layout.Columns + column] = marker;
        }
    }
}
