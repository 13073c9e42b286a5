using System;
using System.Collections.Concurrent;
using System.Runtime.InteropServices;
using System.Threading;

namespace TerrainQuery
{
    /// <summary>
    /// Makes a tile, which becomes the library's. It is called on the streamer's own thread, or on that of an edit or
    /// a save. What it throws comes back from that call, or from the streamer's next update, as a TerrainException.
    /// </summary>
    public delegate TerrainMap TileSource(TileIndex index);

    /// <summary>What became of the wanted tiles. The lists hold until the streamer's next call.</summary>
    public readonly struct StreamingStatus
    {
        internal StreamingStatus(in NativeStreamingStatus native, ReadOnlyMemory<TileIndex> attached, ReadOnlyMemory<TileIndex> detached) =>
            (Pending, OverBudget, Failed, Attached, Detached) =
            ((int)native.pending, (int)native.over_budget, (int)native.failed, attached, detached);

        /// <summary>Still being prepared.</summary>
        public int Pending { get; }
        /// <summary>Left out for lack of room.</summary>
        public int OverBudget { get; }
        /// <summary>Left out after an error.</summary>
        public int Failed { get; }
        public ReadOnlyMemory<TileIndex> Attached { get; }
        public ReadOnlyMemory<TileIndex> Detached { get; }
    }

    /// <summary>Keeps the tiles around some positions attached, within a memory budget.</summary>
    public sealed unsafe class Streamer : TerrainHandle
    {
        private readonly RegisteredSource? source;
        private TileIndex[] attached = new TileIndex[64];
        private TileIndex[] detached = new TileIndex[64];

        private Streamer(IntPtr made, RegisteredSource? source = null) : base(made) => this.source = source;

        private protected override void Destroy(IntPtr made)
        {
            Native.terrain_destroy_streamer(made);
            GC.KeepAlive(source);
        }

        public static Streamer Start(TileSource tiles, in StreamingOptions options = default)
        {
            var source = new RegisteredSource(tiles ?? throw new ArgumentNullException(nameof(tiles)));
            Native.terrain_start_streamer(RegisteredSource.Callback, source.Context, options, out IntPtr made);
            return new Streamer(made, source);
        }

        /// <summary>The same from a file, which may be disposed of afterwards.</summary>
        public static Streamer Start(BakedFile file, in StreamingOptions options = default)
        {
            Native.terrain_stream_file(file, options, out IntPtr made);
            return new Streamer(made);
        }

        /// <summary>Likewise from any other map, of which only the wanted tiles are read. The world starts with none.</summary>
        public static Streamer Start(string path, out TerrainMap world, LoadOptions? loading = null, int tileCells = 256, in StreamingOptions options = default)
        {
            using var pinned = new PinnedLoadOptions(loading);
            Native.terrain_stream_map(path, pinned.Value, tileCells, options, out IntPtr map, out IntPtr made);
            world = new TerrainMap(map);
            return new Streamer(made);
        }

        /// <summary>
        /// Attaches the tiles that are ready and orders the rest. It changes the world, so call it between frames.
        /// With <c>wait</c>, it returns only when none is pending. The world then stays in memory for as long as the
        /// streamer does, whose source may be reading it.
        /// </summary>
        public StreamingStatus Update(TerrainMap world, ReadOnlySpan<Vec3d> positions, bool wait = false)
        {
            if (!IsDisposed && world is { IsDisposed: false })
            {
                StandOn(world);
            }
            Native.terrain_update_streamer(this, world, positions.First(), positions.Length, wait, out NativeStreamingStatus status);
            return new StreamingStatus(status, Arrays.Keep(status.attached, status.attached_count, ref attached), Arrays.Keep(status.detached, status.detached_count, ref detached));
        }
    }

    /// <summary>
    /// A source that native code can call. It is known there by a number, and held here weakly, so that a source
    /// which refers to its own world does not keep that world alive, and a late call finds nothing to crash on.
    /// </summary>
    internal sealed unsafe class RegisteredSource
    {
        private static readonly ConcurrentDictionary<int, WeakReference<RegisteredSource>> Sources = new();
        private static readonly Signature Entry = Call;
        private static int lastNumber;

        private readonly int number = Interlocked.Increment(ref lastNumber);
        private readonly TileSource tiles;

        public RegisteredSource(TileSource tiles)
        {
            this.tiles = tiles;
            Sources[number] = new WeakReference<RegisteredSource>(this);
        }

        ~RegisteredSource() => Sources.TryRemove(number, out _);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate int Signature(void* context, TileIndex index, IntPtr* tile, NativeError* error);

        public static IntPtr Callback { get; } = Marshal.GetFunctionPointerForDelegate(Entry);

        public void* Context => (void*)number;

        [MonoPInvokeCallback(typeof(Signature))]
        private static int Call(void* context, TileIndex index, IntPtr* tile, NativeError* error)
        {
            try
            {
                if (!Sources.TryGetValue((int)context, out var weak) || !weak.TryGetTarget(out RegisteredSource source))
                {
                    throw new ObjectDisposedException(nameof(TileSource));
                }
                *tile = (source.tiles(index) ?? throw new InvalidOperationException("The tile source returned null.")).GiveUp();
                return (int)Status.Ok;
            }
            catch (Exception exception)
            {
                return Errors.Report(exception, error);
            }
        }
    }
}
