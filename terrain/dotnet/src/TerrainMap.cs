// Making a map, and what it says of itself. Its queries and edits are in the other parts.
using System;

namespace TerrainQuery
{
    /// <summary>
    /// A terrain. Any number of threads may query it, or one may change it. Where a query takes
    /// (x, y), the second is the world's z if y is up.
    /// </summary>
    public sealed unsafe partial class TerrainMap : TerrainHandle
    {
        internal TerrainMap(IntPtr made) : base(made) { }

        private protected override void Destroy(IntPtr made) => Native.terrain_destroy(made);

        /// <summary>Reads a heightmap, an elevation model or a .terrain file.</summary>
        public static TerrainMap Load(string path, LoadOptions? options = null)
        {
            using var pinned = new PinnedLoadOptions(options);
            Native.terrain_load(path, pinned.Value, out IntPtr made);
            return new TerrainMap(made);
        }

        /// <summary>The same from memory. The name stands in messages, and is how RAW and SRTM files are known.</summary>
        public static TerrainMap Load(ReadOnlySpan<byte> bytes, string? name = null, LoadOptions? options = null)
        {
            using var pinned = new PinnedLoadOptions(options);
            Native.terrain_load_bytes(bytes.First(), bytes.Length, name, pinned.Value, out IntPtr made);
            return new TerrainMap(made);
        }

        /// <summary>Copies the samples, row 0 first, without loss.</summary>
        public static TerrainMap FromSamples(in Layout layout, ReadOnlySpan<float> samples, TerrainAllocator allocator = default) =>
            FromSamples(layout, SampleType.F32, samples, allocator);

        public static TerrainMap FromSamples(in Layout layout, ReadOnlySpan<ushort> samples, TerrainAllocator allocator = default) =>
            FromSamples(layout, SampleType.U16, samples, allocator);

        public static TerrainMap FromSamples(in Layout layout, ReadOnlySpan<short> samples, TerrainAllocator allocator = default) =>
            FromSamples(layout, SampleType.I16, samples, allocator);

        /// <summary>From <c>samples[row, column]</c>, which also gives the layout its size.</summary>
        public static TerrainMap FromSamples(Layout layout, float[,] samples, TerrainAllocator allocator = default)
        {
            (layout.Rows, layout.Columns) = (samples.GetLength(0), samples.GetLength(1));
            fixed (float* first = samples)
            {
                return FromSamples(layout, new ReadOnlySpan<float>(first, samples.Length), allocator);
            }
        }

        private static TerrainMap FromSamples<T>(in Layout layout, SampleType type, ReadOnlySpan<T> samples, TerrainAllocator allocator)
            where T : struct
        {
            Native.terrain_from_samples(layout.OrDefaults, type, samples.FirstByte(), samples.Length, allocator, out IntPtr made);
            return new TerrainMap(made);
        }

        /// <summary>A copy with its own ground and edits. Marks stay behind.</summary>
        public TerrainMap Clone()
        {
            Native.terrain_clone(this, out IntPtr made);
            return new TerrainMap(made) { source = source };
        }

        public Layout Layout
        {
            get
            {
                Layout layout = default(Layout).OrDefaults;
                Native.terrain_layout(this, out layout);
                return layout;
            }
        }

        /// <summary>How samples are stored now. An edit that 16 bits cannot hold turns them into floats.</summary>
        public SampleType SampleType
        {
            get
            {
                Native.terrain_sample_type(this, out SampleType type);
                return type;
            }
        }

        /// <summary>From the first sample to the last.</summary>
        public Extent Extent
        {
            get
            {
                Native.terrain_extent(this, out Extent extent);
                return extent;
            }
        }

        /// <summary>The lowest and highest sample. NaN if all are void, or a tile is missing.</summary>
        public HeightRange HeightRange
        {
            get
            {
                Native.terrain_height_range(this, out HeightRange range);
                return range;
            }
        }

        public long MemoryBytes
        {
            get
            {
                Native.terrain_memory_bytes(this, out nuint bytes);
                return (long)bytes;
            }
        }

        /// <summary>The height of one sample, or NaN.</summary>
        public float SampleHeight(int column, int row)
        {
            Native.terrain_sample_height(this, column, row, out float height);
            return height;
        }
    }

    /// <summary>The native library as a whole.</summary>
    public static class TerrainLibrary
    {
        public static string Version => Native.terrain_version();

        /// <summary>"scalar", "sse4", "avx2", "avx512" or "neon". All give the same bits.</summary>
        public static string SimdTarget => Native.terrain_simd_target();

        public static void CapSimdTarget(string name) => Native.terrain_cap_simd_target(name);

        /// <summary>A sentence about a status.</summary>
        public static string Message(this Status status) => Native.terrain_status_message((int)status);
    }
}
