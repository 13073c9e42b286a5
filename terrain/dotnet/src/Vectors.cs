// What the generated vectors and planes can do, with no terrain involved.
using System;
using System.Numerics;

namespace TerrainQuery
{
    /// <summary>A direction or a velocity.</summary>
    public partial struct Vec3
    {
        public readonly float Length => (float)((Vec3d)this).Length;

        public static Vec3 operator +(Vec3 a, Vec3 b) => new(a.X + b.X, a.Y + b.Y, a.Z + b.Z);
        public static Vec3 operator -(Vec3 a, Vec3 b) => new(a.X - b.X, a.Y - b.Y, a.Z - b.Z);
        public static Vec3 operator -(Vec3 a) => new(-a.X, -a.Y, -a.Z);
        public static Vec3 operator *(Vec3 a, float scale) => new(a.X * scale, a.Y * scale, a.Z * scale);
        public static Vec3 operator *(float scale, Vec3 a) => a * scale;
        public static explicit operator Vec3(Vec3d a) => new((float)a.X, (float)a.Y, (float)a.Z);
        public static implicit operator Vec3(Vector3 a) => new(a.X, a.Y, a.Z);
        public static implicit operator Vector3(Vec3 a) => new(a.X, a.Y, a.Z);
    }

    /// <summary>A position.</summary>
    public partial struct Vec3d
    {
        public readonly double Length => Math.Sqrt(X * X + Y * Y + Z * Z);

        public static Vec3d operator +(Vec3d a, Vec3d b) => new(a.X + b.X, a.Y + b.Y, a.Z + b.Z);
        public static Vec3d operator -(Vec3d a, Vec3d b) => new(a.X - b.X, a.Y - b.Y, a.Z - b.Z);
        public static Vec3d operator -(Vec3d a) => new(-a.X, -a.Y, -a.Z);
        public static Vec3d operator *(Vec3d a, double scale) => new(a.X * scale, a.Y * scale, a.Z * scale);
        public static Vec3d operator *(double scale, Vec3d a) => a * scale;
        public static implicit operator Vec3d(Vec3 a) => new(a.X, a.Y, a.Z);
        public static implicit operator Vec3d(Vector3 a) => new(a.X, a.Y, a.Z);
        public static explicit operator Vector3(Vec3d a) => (Vec3)a;
    }

    public partial struct Rotation
    {
        public static Rotation Identity => new(0, 0, 0, 1);

        public static implicit operator Rotation(Quaternion a) => new(a.X, a.Y, a.Z, a.W);
        public static implicit operator Quaternion(Rotation a) => new(a.X, a.Y, a.Z, a.W);
    }

    /// <summary>An unbounded plane with a front and a back. A degenerate one is refused.</summary>
    public partial struct TerrainPlane
    {
        /// <summary>Seen from the front, a, b and c run counter-clockwise.</summary>
        public static TerrainPlane Through(Vec3d a, Vec3d b, Vec3d c)
        {
            Native.terrain_plane_through(a, b, c, out TerrainPlane plane);
            return plane;
        }

        /// <summary>The points p with normal·p = offset.</summary>
        public static TerrainPlane FromNormal(Vec3d normal, double offset)
        {
            Native.terrain_plane_from_normal(normal, offset, out TerrainPlane plane);
            return plane;
        }

        /// <summary>Positive in front of the plane.</summary>
        public readonly double SignedDistance(Vec3d point)
        {
            Native.terrain_signed_distance(this, point, out double distance);
            return distance;
        }

        public readonly bool Contains(Vec3d point, double tolerance = 0)
        {
            Native.terrain_is_on_plane(this, point, tolerance, out byte isOn);
            return isOn != 0;
        }

        public readonly Vec3d ClosestPoint(Vec3d point)
        {
            Native.terrain_closest_point_on_plane(this, point, out Vec3d closest);
            return closest;
        }
    }

    /// <summary>Its corners A, B and C run counter-clockwise seen from above, from the right angle.</summary>
    public partial struct Triangle
    {
        /// <summary>Where the line through a point along an axis meets it, as a coordinate on that axis, or NaN.</summary>
        public readonly double HeightAt(Vec3d point, WorldAxis axis)
        {
            Native.terrain_height_in_triangle(A, B, C, point, (int)axis, out double height);
            return height;
        }

        /// <summary>The shares that A, B and C have in that place, or NaN.</summary>
        public readonly Vec3d WeightsAt(Vec3d point, WorldAxis axis)
        {
            Native.terrain_weights_in_triangle(A, B, C, point, (int)axis, out Vec3d weights);
            return weights;
        }
    }
}
