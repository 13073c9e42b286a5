// Changing the ground, and those changes as data. Values run row by row over their rectangle.
using System;

namespace TerrainQuery
{
    /// <summary>A moment in one map's life. The map keeps history for as long as it has marks, so dispose of them.</summary>
    public sealed class Mark : TerrainHandle
    {
        internal Mark(IntPtr made) : base(made) { }

        private protected override void Destroy(IntPtr made) => Native.terrain_destroy_mark(made);
    }

    internal sealed class Changes : TerrainHandle
    {
        public Changes(IntPtr made) : base(made) { }

        private protected override void Destroy(IntPtr made) => Native.terrain_destroy_changes(made);
    }

    public sealed unsafe partial class TerrainMap
    {
        private const int Unset = -1;
        /// <summary>If a change has more regions, the last one covers the rest.</summary>
        private const int MostRegions = 256;

        /// <summary>NaN makes a void. A height that 16-bit storage cannot hold turns it into floats.</summary>
        public DirtyRegion SetHeights(GridRect samples, ReadOnlySpan<float> heights)
        {
            Native.terrain_set_heights(this, samples, heights.First(), heights.Length, out DirtyRegion dirty);
            return dirty;
        }

        public void ReadHeights(GridRect samples, Span<float> heights) =>
            Native.terrain_read_heights(this, samples, out heights.First(), heights.Length);

        /// <summary>The same with samples as they are stored: ushort, short or float.</summary>
        public DirtyRegion SetSamples<T>(GridRect samples, ReadOnlySpan<T> values) where T : unmanaged
        {
            Native.terrain_set_samples(this, samples, SampleTypeOf<T>(), values.FirstByte(), values.Length, out DirtyRegion dirty);
            return dirty;
        }

        public void ReadSamples<T>(GridRect samples, Span<T> values) where T : unmanaged =>
            Native.terrain_read_samples(this, samples, SampleTypeOf<T>(), out values.FirstByte(), values.Length);

        /// <summary>Stores 16-bit samples as floats from now on, with the same heights.</summary>
        public void StoreFloats() => Native.terrain_store_floats(this);

        public DirtyRegion SetHoles(GridRect cells, ReadOnlySpan<Cut> cuts)
        {
            Native.terrain_set_holes(this, cells, cuts.FirstByte(), cuts.Length, out DirtyRegion dirty);
            return dirty;
        }

        public DirtyRegion SetHoles(GridRect cells, Cut everywhere)
        {
            Native.terrain_fill_holes(this, cells, (byte)everywhere, out DirtyRegion dirty);
            return dirty;
        }

        public void ReadHoles(GridRect cells, Span<Cut> cuts) =>
            Native.terrain_read_holes(this, cells, out cuts.FirstByte(), cuts.Length);

        /// <summary>Cuts out one triangle, such as the one that a cast hit, or puts it back.</summary>
        public DirtyRegion SetHole(ulong triangle, bool cut = true)
        {
            Native.terrain_set_hole(this, triangle, cut, out DirtyRegion dirty);
            return dirty;
        }

        public DirtyRegion SetMaterials(GridRect cells, ReadOnlySpan<byte> materials)
        {
            Native.terrain_set_materials(this, cells, materials.First(), materials.Length, out DirtyRegion dirty);
            return dirty;
        }

        public DirtyRegion SetMaterials(GridRect cells, byte everywhere)
        {
            Native.terrain_fill_materials(this, cells, everywhere, out DirtyRegion dirty);
            return dirty;
        }

        public void ReadMaterials(GridRect cells, Span<byte> materials) =>
            Native.terrain_read_materials(this, cells, out materials.First(), materials.Length);

        /// <summary>Replaces all holes from an image that is the same way up as the map's file. Black is a hole.</summary>
        public void LoadHoles(string path, ImageChannel? channel = null) =>
            Native.terrain_load_holes(this, path, (int?)channel ?? Unset);

        public void LoadMaterials(string path, ImageChannel? channel = null) =>
            Native.terrain_load_materials(this, path, (int?)channel ?? Unset);

        /// <summary>Layers 0 to 7 hold the game's own values, one to four for each sample.</summary>
        public DirtyRegion SetLayer(int layer, GridRect samples, ReadOnlySpan<float> values, int channels = 1)
        {
            Native.terrain_set_layer(this, layer, channels, samples, values.First(), values.Length, out DirtyRegion dirty);
            return dirty;
        }

        public void ReadLayer(int layer, GridRect samples, Span<float> values, int channels = 1) =>
            Native.terrain_read_layer(this, layer, channels, samples, out values.First(), values.Length);

        /// <summary>The blend of its four channels over the triangle under (x, y), or NaN.</summary>
        public System.Numerics.Vector4 LayerAt(int layer, double x, double y)
        {
            Span<float> values = stackalloc float[4];
            Native.terrain_layer_at(this, layer, x, y, out values.First());
            return new(values[0], values[1], values[2], values[3]);
        }

        /// <summary>A negative amount digs.</summary>
        public DirtyRegion RaiseGround(in Brush brush, float amount)
        {
            Native.terrain_raise_ground(this, brush.OrDefaults, amount, out DirtyRegion dirty);
            return dirty;
        }

        /// <summary>Levels every triangle that reaches into the brush's rectangle, and blends back over its radius.</summary>
        public DirtyRegion FlattenGround(in Brush brush, float height)
        {
            Native.terrain_flatten_ground(this, brush.OrDefaults, height, out DirtyRegion dirty);
            return dirty;
        }

        public DirtyRegion PaintMaterial(in Brush brush, byte material)
        {
            Native.terrain_paint_material(this, brush.OrDefaults, material, out DirtyRegion dirty);
            return dirty;
        }

        /// <summary>Blends the first one to four channels of a layer towards a value.</summary>
        public DirtyRegion PaintLayer(in Brush brush, int layer, ReadOnlySpan<float> value)
        {
            Native.terrain_paint_layer(this, brush.OrDefaults, layer, value.First(), value.Length, out DirtyRegion dirty);
            return dirty;
        }

        public Mark Mark()
        {
            Native.terrain_mark(this, out IntPtr made);
            return new Mark(made);
        }

        /// <summary>What differs between a mark and now, in a format that is the same on every platform.</summary>
        public byte[] ChangesSince(Mark mark)
        {
            Native.terrain_changes_since(this, mark, out IntPtr made);
            using var changes = new Changes(made);
            Native.terrain_changes_bytes(changes, out void* bytes, out nuint count);
            return new Span<byte>(bytes, checked((int)count)).ToArray();
        }

        /// <summary>Bytes that are damaged, for another map or for another revision are refused.</summary>
        public DirtyRegion[] ApplyChanges(ReadOnlySpan<byte> changes)
        {
            Span<DirtyRegion> dirty = stackalloc DirtyRegion[MostRegions];
            nuint count = MostRegions;
            Native.terrain_apply_changes(this, changes.First(), changes.Length, out dirty.First(), ref count);
            return dirty[..(int)count].ToArray();
        }

        /// <summary>Every mark stays valid, so undoing to a later one redoes.</summary>
        public DirtyRegion[] UndoTo(Mark mark)
        {
            Span<DirtyRegion> dirty = stackalloc DirtyRegion[MostRegions];
            nuint count = MostRegions;
            Native.terrain_undo_to(this, mark, out dirty.First(), ref count);
            return dirty[..(int)count].ToArray();
        }

        /// <summary>A hash of the edits that led here. Give a copy that was loaded from a saved file the saver's.</summary>
        public ulong Revision
        {
            get
            {
                Native.terrain_revision(this, out ulong revision);
                return revision;
            }
            set => Native.terrain_set_revision(this, value);
        }

        private static SampleType SampleTypeOf<T>() =>
            typeof(T) == typeof(ushort) ? SampleType.U16
            : typeof(T) == typeof(short) ? SampleType.I16
            : typeof(T) == typeof(float) ? SampleType.F32
            : throw new ArgumentException($"Samples are ushort, short or float, and not {typeof(T).Name}.");
    }
}
