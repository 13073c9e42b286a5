// The props of tests/support/village.cpp.
using System.Collections.Generic;
using TerrainQuery;

sealed class Village
{
    public readonly List<Prop> Props = new();
    readonly TestMap map;
    Vec3d ground;
    double tangent;

    public Village(Dice dice, TestMap map, TerrainMap terrain, Vec3d middle, int things)
    {
        this.map = map;
        for (int thing = 0; thing < things; ++thing)
        {
            Vec3d place = map.SwapUp(middle) + new Vec3d(dice.Uniform(-4, 4), dice.Uniform(-4, 4), 0);
            place.Z = terrain.SurfaceAt(place.X, place.Y) ? terrain.HeightAt(place.X, place.Y) : place.Z;
            ground = map.SwapUp(place);
            tangent = dice.Below(4) == 0 ? dice.Below(2) : dice.Uniform(-3, 3);
            Build(dice);
        }
    }

    Vec3d At(double x, double y, double z)
    {
        double squared = tangent * tangent, cosine = (1 - squared) / (1 + squared), sine = 2 * tangent / (1 + squared);
        return ground + map.SwapUp(new(x * cosine - y * sine, x * sine + y * cosine, z));
    }

    void Box(double x, double z, Vec3d half, double pitch = 0)
    {
        var axis = (Vec3)map.SwapUp(new(-tangent * pitch, pitch, tangent));
        Props.Add(Prop.Box(At(x, 0, z), (Vec3)map.SwapUp(half), new Rotation(axis.X, axis.Y, axis.Z, map.Layout.Up == UpAxis.Z ? 1 : -1)));
    }

    void Build(Dice dice)
    {
        double size = dice.Size(0.1, 2), low = dice.Uniform(0.02, 0.45), share = dice.Uniform(0, 1), tread = 0.1 + share / 2;
        switch (dice.Below(9))
        {
            case 0:
                Box(-size, low - 1, new(size, 2, 1));
                Box(size, low - 1, new(size, 2, 1));
                break;
            case 1:
                for (int stair = 0; stair < 6; ++stair)
                {
                    Box(stair * tread, (stair + 1) * low - 1, new(tread / 2, 1.5, 1));
                }
                break;
            case 2:
                Box(0, 0, new(0.005, 2 * size, 2.5));
                break;
            case 3:
                Box(0, 0, new(2, size, low), 0.7 * share);
                break;
            case 4:
                Box(0, 1.5 + share, new(size, 2, 0.05), low - 0.2);
                break;
            case 5:
                Props.Add(Prop.Cylinder(At(0, 0, (share < 0.5 ? low : 4) - 3), (float)(size / 2), 3));
                break;
            case 6:
                Props.Add(Prop.Sphere(At(0, 0, size * (share - 0.8)), (float)size));
                break;
            default:
                Props.Add(AnyProp(dice, At(0, 0, share / 2)));
                break;
        }
    }

    Prop AnyProp(Dice dice, Vec3d centre)
    {
        Vec3 sizes = new((float)dice.Size(0.05, 1.5), (float)dice.Size(0.05, 1.5), (float)dice.Size(0.05, 1.5));
        Rotation turn = new(dice.UpTo(1), dice.UpTo(1), dice.UpTo(1), dice.UpTo(1));
        return dice.Below(4) switch
        {
            0 => Prop.Sphere(centre, sizes.X),
            1 => Prop.Cylinder(centre, sizes.X, sizes.Y),
            2 => Prop.Box(centre, sizes, map.Layout.Up == UpAxis.Z ? new Rotation(0, 0, turn.Z, turn.W) : new Rotation(0, turn.Y, 0, turn.W)),
            _ => Prop.Box(centre, sizes, turn),
        };
    }
}
