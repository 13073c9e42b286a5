// Where a map lies on its planet, and points from other coordinate systems.
using System;

namespace TerrainQuery
{
    /// <summary>A string that the map does not state is empty.</summary>
    public sealed class Georeference
    {
        internal unsafe Georeference(in NativeGeoreference native)
        {
            System = Utf8.Read(native.system);
            SystemName = Utf8.Read(native.system_name);
            GroundUnit = Utf8.Read(native.ground_unit);
            HeightUnit = Utf8.Read(native.height_unit);
            GroundUnitMetres = native.ground_unit_metres;
            HeightUnitMetres = native.height_unit_metres;
        }

        /// <summary>As WKT, or as a code such as "EPSG:4326".</summary>
        public string System { get; }
        public string SystemName { get; }
        public string GroundUnit { get; }
        public string HeightUnit { get; }
        /// <summary>1 for an angle.</summary>
        public double GroundUnitMetres { get; }
        public double HeightUnitMetres { get; }
    }

    /// <summary>A system is a code, WKT or a PROJ string, and its x is always the easting or the longitude.</summary>
    public sealed class CoordinateTransform : TerrainHandle
    {
        private CoordinateTransform(IntPtr made) : base(made) { }

        private protected override void Destroy(IntPtr made) => Native.terrain_destroy_transform(made);

        public static CoordinateTransform Between(string from, string to)
        {
            Native.terrain_transform_between(from, to, out IntPtr made);
            return new CoordinateTransform(made);
        }

        /// <summary>To the two coordinates that queries on this map take.</summary>
        public static CoordinateTransform Onto(TerrainMap map, string from)
        {
            Native.terrain_transform_onto(map, from, out IntPtr made);
            return new CoordinateTransform(made);
        }

        /// <summary>In place. A point that has no image becomes NaN.</summary>
        public void Forward(Span<double> xs, Span<double> ys) =>
            Native.terrain_transform_forward(this, ref xs.First(), ref ys.First(), Arrays.Count(xs.Length, ys.Length));

        public void Backward(Span<double> xs, Span<double> ys) =>
            Native.terrain_transform_backward(this, ref xs.First(), ref ys.First(), Arrays.Count(xs.Length, ys.Length));
    }

    public sealed partial class TerrainMap
    {
        /// <summary>Null for a map that is nowhere on a planet.</summary>
        public Georeference? GetGeoreference()
        {
            Georeference? found = Native.terrain_georeference(this, out NativeGeoreference native) == Status.Ok
                ? new Georeference(native)
                : null;
            GC.KeepAlive(this);  // The strings were the map's.
            return found;
        }

        /// <summary>On a map in degrees, the same meridian as queries read it. On any other, x.</summary>
        public double WrapLongitude(double x)
        {
            Native.terrain_wrap_longitude(this, x, out double wrapped);
            return wrapped;
        }

        /// <summary>The level length of a short step around (x, y): in the map's one unit, or else in metres.</summary>
        public double StepLength(double x, double y, double dx, double dy)
        {
            Native.terrain_step_length(this, x, y, dx, dy, out double length);
            return length;
        }

        /// <summary>Throws, with the cause and the way out, if the map's units rule out normals and slopes.</summary>
        public void CheckSlopes() => Native.terrain_check_slopes(this);

        /// <summary>Likewise for shapes, walking and meshes.</summary>
        public void CheckShapes() => Native.terrain_check_shapes(this);
    }
}
