// The ground straight above or below a point, and its mesh. After a miss, a number is NaN.
using System;
using System.Runtime.CompilerServices;

namespace TerrainQuery
{
    /// <summary>The triangles that the queries see: three indices each, counter-clockwise seen from above.</summary>
    public sealed class TerrainMesh
    {
        internal unsafe TerrainMesh(in NativeMesh mesh)
        {
            Positions = new Span<Vec3>(mesh.positions, checked((int)mesh.vertex_count)).ToArray();
            Normals = new Span<Vec3>(mesh.normals, Positions.Length).ToArray();
            Indices = new Span<int>(mesh.indices, checked((int)mesh.index_count)).ToArray();
        }

        public Vec3[] Positions { get; }
        public Vec3[] Normals { get; }
        public int[] Indices { get; }
    }

    public sealed unsafe partial class TerrainMap
    {
        /// <summary>The height of the triangle under (x, y), or NaN. <c>SurfaceAt</c> tells why there is none.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public float HeightAt(double x, double y)
        {
            Native.terrain_height_at(this, x, y, out float height);
            return height;
        }

        /// <summary>The same for floats, of which one that is a border rounded counts as that border.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public float HeightAt(float x, float y)
        {
            Native.terrain_height_at_f(this, x, y, out float height);
            return height;
        }

        /// <summary>The same height, with the triangle's normal, id and material.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public Surface SurfaceAt(double x, double y)
        {
            Native.terrain_surface_at(this, x, y, out Surface surface);
            return surface;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public Surface SurfaceAt(float x, float y)
        {
            Native.terrain_surface_at_f(this, x, y, out Surface surface);
            return surface;
        }

        /// <summary>The triangle's angle to the horizontal in degrees, or NaN.</summary>
        public float SlopeAt(double x, double y)
        {
            Native.terrain_slope_at(this, x, y, out float degrees);
            return degrees;
        }

        /// <summary>The same angle, from a normal that a query returned.</summary>
        public float SlopeOf(Vec3 normal)
        {
            Native.terrain_slope_of(this, normal, out float degrees);
            return degrees;
        }

        public Triangle TriangleAt(double x, double y)
        {
            Native.terrain_triangle_at(this, x, y, out Triangle triangle);
            return triangle;
        }

        public Triangle TriangleOf(ulong id)
        {
            Native.terrain_triangle_of(this, id, out Triangle triangle);
            return triangle;
        }

        /// <summary>A normal that turns continuously from one triangle to the next.</summary>
        public Status SmoothNormalAt(double x, double y, out Vec3 normal) =>
            Native.terrain_smooth_normal_at(this, x, y, out normal);

        /// <summary>The samples as GIS tools read them, and not the triangles.</summary>
        public Status BilinearHeightAt(double x, double y, out float height) =>
            Native.terrain_bilinear_height_at(this, x, y, out height);

        public Status NearestHeightAt(double x, double y, out float height) =>
            Native.terrain_nearest_height_at(this, x, y, out height);

        /// <summary>A height for each point. Like every batch, it returns how many missed.</summary>
        public int HeightsAt(Numbers xs, Numbers ys, Span<float> heights, float fallback = float.NaN, Span<Status> statuses = default)
        {
            int count = Arrays.Count(xs.Length, ys.Length, heights.Length);
            fixed (Status* each = &statuses.Optional(count))
            {
                return Native.terrain_heights_at(this, count, xs, ys, heights, MissesAs(fallback, each));
            }
        }

        public int SurfacesAt(Numbers xs, Numbers ys, Span<float> heights, Span<Vec3> normals, float fallback = float.NaN, Span<Status> statuses = default)
        {
            int count = Arrays.Count(Arrays.Count(xs.Length, ys.Length), heights.Length, normals.Length);
            fixed (Status* each = &statuses.Optional(count))
            {
                return Native.terrain_surfaces_at(this, count, xs, ys, heights, normals, MissesAs(fallback, each));
            }
        }

        public int BilinearHeightsAt(ReadOnlySpan<double> xs, ReadOnlySpan<double> ys, Span<float> heights, float fallback = float.NaN, Span<Status> statuses = default)
        {
            int count = Arrays.Count(xs.Length, ys.Length, heights.Length);
            fixed (Status* each = &statuses.Optional(count))
            {
                return Native.terrain_bilinear_heights_at(this, count, xs, ys, heights, MissesAs(fallback, each));
            }
        }

        public int NearestHeightsAt(ReadOnlySpan<double> xs, ReadOnlySpan<double> ys, Span<float> heights, float fallback = float.NaN, Span<Status> statuses = default)
        {
            int count = Arrays.Count(xs.Length, ys.Length, heights.Length);
            fixed (Status* each = &statuses.Optional(count))
            {
                return Native.terrain_nearest_heights_at(this, count, xs, ys, heights, MissesAs(fallback, each));
            }
        }

        /// <summary>The mesh of some cells, or of all. The origin is subtracted from every position.</summary>
        public TerrainMesh BuildMesh(GridRect? cells = null, Vec3d origin = default)
        {
            GridRect some;
            Native.terrain_build_mesh(this, cells.OrNull(&some), origin, out NativeMesh* mesh);
            try
            {
                return new TerrainMesh(*mesh);
            }
            finally
            {
                Native.terrain_destroy_mesh(mesh);
            }
        }

        /// <summary>The same into a file, atomically and in constant memory.</summary>
        public void SaveMesh(string path, MeshFormat format, GridRect? cells = null)
        {
            GridRect some;
            Native.terrain_save_mesh(this, (int)format, path, cells.OrNull(&some));
        }

        private static NativeBatchOptions MissesAs(float fallback, Status* statuses) =>
            new() { size = (uint)sizeof(NativeBatchOptions), fallback = fallback, statuses = statuses };
    }
}
