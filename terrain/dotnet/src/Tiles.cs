// Worlds of tiles, and the .terrain file.
using System;

namespace TerrainQuery
{
    /// <summary>An open .terrain file, which any number of threads may read. <c>TerrainMap.Load</c> reads one whole.</summary>
    public sealed class BakedFile : TerrainHandle
    {
        private BakedFile(IntPtr made) : base(made) { }

        private protected override void Destroy(IntPtr made) => Native.terrain_destroy_file(made);

        /// <summary>Reads the index alone. Of the options, Allocator, MaxSamples and StoreFloats apply.</summary>
        public static BakedFile Open(string path, LoadOptions? options = null)
        {
            using var pinned = new PinnedLoadOptions(options);
            Native.terrain_open_file(path, pinned.Value, out IntPtr made);
            return new BakedFile(made);
        }

        /// <summary>The world has the file as its source, and keeps it open.</summary>
        public TerrainMap EmptyWorld()
        {
            Native.terrain_empty_world(this, out IntPtr made);
            return new TerrainMap(made);
        }

        public TerrainMap ReadTile(TileIndex index)
        {
            Native.terrain_read_tile(this, index, out IntPtr made);
            return new TerrainMap(made);
        }
    }

    public sealed unsafe partial class TerrainMap
    {
        private RegisteredSource? source;

        /// <summary>A world with no tile attached. A tile's side is a power of two from 16 to 16384 cells.</summary>
        public static TerrainMap Tiled(in Layout layout, SampleType type, int tileCells, TerrainAllocator allocator = default)
        {
            Native.terrain_tiled(layout.OrDefaults, type, tileCells, allocator, out IntPtr made);
            return new TerrainMap(made);
        }

        /// <summary>The number of tiles along each axis. A map made from samples is one tile.</summary>
        public TileIndex TileCounts
        {
            get
            {
                Native.terrain_tile_counts(this, out TileIndex counts);
                return counts;
            }
        }

        /// <summary>The world's samples that a tile holds, seams included.</summary>
        public GridRect TileSamples(TileIndex index) =>
            Native.terrain_tile_samples(this, index, out GridRect samples) == Status.Ok ? samples : throw NoSuchTile(index);

        /// <summary>The layout with which to build a tile as a map of its own, on any thread.</summary>
        public Layout TileLayout(TileIndex index)
        {
            Layout layout = default(Layout).OrDefaults;
            return Native.terrain_tile_layout(this, index, out layout) == Status.Ok ? layout : throw NoSuchTile(index);
        }

        public bool IsAttached(TileIndex index)
        {
            Native.terrain_is_attached(this, index, out byte isAttached);
            return isAttached != 0;
        }

        /// <summary>Moves the ground out of the tile, which is left empty, and lays the world's edits over it.</summary>
        public void Attach(TileIndex index, TerrainMap tile)
        {
            tile?.CheckThatItCanBecomeATile();
            Native.terrain_attach(this, index, tile);
        }

        /// <summary>Hands a tile back with its edits, which the world remembers.</summary>
        public TerrainMap Detach(TileIndex index)
        {
            Native.terrain_detach(this, index, out IntPtr made);
            return new TerrainMap(made);
        }

        /// <summary>Where an edit or a save reads a tile that is not attached, unless a streamer is running.</summary>
        public void SetSource(TileSource? tiles)
        {
            RegisteredSource? next = tiles == null ? null : new RegisteredSource(tiles);
            Native.terrain_set_source(this, next == null ? default : RegisteredSource.Callback, next == null ? null : next.Context);
            source = next;
        }

        /// <summary>
        /// Writes a .terrain file, atomically. An untiled map is cut into tiles of this side, or of the default.
        /// Tiles that are not attached come from <c>rest</c>, or else from the world's source.
        /// </summary>
        public void Save(string path, int tileCells = 0, BakedFile? rest = null, bool compressed = true) =>
            _ = compressed
                ? Native.terrain_save(this, path, tileCells, rest)
                : Native.terrain_save_uncompressed(this, path, tileCells, rest);

        private ArgumentOutOfRangeException NoSuchTile(TileIndex index) =>
            new(nameof(index), $"There is no tile {index} in a world of {TileCounts} tiles.");
    }
}
