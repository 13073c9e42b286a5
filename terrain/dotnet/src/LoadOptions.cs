using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace TerrainQuery
{
    /// <summary>
    /// The tool's options of the same names. One that is null is left to the preset, the file or the default.
    /// </summary>
    public sealed class LoadOptions
    {
        public (double X, double Y)? Spacing { get; set; }
        public (double X, double Y)? Origin { get; set; }
        public double? HeightScale { get; set; }
        public double? HeightOffset { get; set; }
        /// <summary>The heights of the least and the greatest value that a sample can have.</summary>
        public (double Low, double High)? HeightRange { get; set; }
        public double? Nodata { get; set; }
        public Diagonal? Diagonal { get; set; }
        /// <summary>z by default. Unity and Godot have y up, which their presets set.</summary>
        public UpAxis? Up { get; set; }
        public bool FlipRows { get; set; }
        public RawType? RawType { get; set; }
        public (int Columns, int Rows)? RawSize { get; set; }
        public HeightEncoding? Encoding { get; set; }
        public ImageChannel? Channel { get; set; }
        public ulong? MaxSamples { get; set; }
        /// <summary>An engine's name, such as "unity" or "godot". The next four need it.</summary>
        public string? Preset { get; set; }
        public Vec3d? PresetSize { get; set; }
        public Vec3d? PresetScale { get; set; }
        public Vec3d? PresetPosition { get; set; }
        public (double Low, double High)? PresetBounds { get; set; }
        /// <summary>Such as "EPSG:32612".</summary>
        public string? Crs { get; set; }
        /// <summary>Gives a georeferenced map metres on all axes.</summary>
        public bool Metric { get; set; }
        public bool StoreFloats { get; set; }
        public TerrainAllocator? Allocator { get; set; }
    }

    /// <summary>Options in their C form, whose pointers hold until this is disposed of.</summary>
    internal sealed unsafe class PinnedLoadOptions : IDisposable
    {
        public readonly NativeLoadOptions Value = default(NativeLoadOptions).OrDefaults;
        private readonly List<GCHandle> pins = new();

        public PinnedLoadOptions(LoadOptions? given)
        {
            if (given == null)
            {
                return;
            }
            byte[]? preset = Utf8.Of(given.Preset);
            byte[]? crs = Utf8.Of(given.Crs);
            Value.preset = Pin(preset);
            Value.crs = Pin(crs);
            Value.diagonal = (int?)given.Diagonal ?? Value.diagonal;
            Value.up = (int?)given.Up ?? Value.up;
            Value.raw_type = (int?)given.RawType ?? Value.raw_type;
            Value.encoding = (int?)given.Encoding ?? Value.encoding;
            Value.channel = (int?)given.Channel ?? Value.channel;
            Value.max_samples = given.MaxSamples ?? Value.max_samples;
            Value.flip_rows = given.FlipRows ? 1 : 0;
            Value.store_floats = given.StoreFloats ? 1 : 0;
            Value.metric = given.Metric ? 1 : 0;
            Value.spacing = PinPair(given.Spacing);
            Value.origin = PinPair(given.Origin);
            Value.height_range = PinPair(given.HeightRange);
            Value.raw_size = PinPair(given.RawSize);
            Value.preset_bounds = PinPair(given.PresetBounds);
            Value.height_scale = Pin(given.HeightScale);
            Value.height_offset = Pin(given.HeightOffset);
            Value.nodata = Pin(given.Nodata);
            Value.preset_size = (double*)Pin(given.PresetSize);
            Value.preset_scale = (double*)Pin(given.PresetScale);
            Value.preset_position = (double*)Pin(given.PresetPosition);
            Value.allocator = Pin(given.Allocator);
        }

        public void Dispose() => pins.ForEach(pin => pin.Free());

        private T* PinPair<T>((T, T)? pair) where T : unmanaged =>
            pair is (T first, T second) ? Pin(new[] { first, second }) : null;

        private T* Pin<T>(T? value) where T : unmanaged => value is T one ? Pin(new[] { one }) : null;

        private T* Pin<T>(T[]? values) where T : unmanaged
        {
            if (values == null)
            {
                return null;
            }
            pins.Add(GCHandle.Alloc(values, GCHandleType.Pinned));
            return (T*)pins[^1].AddrOfPinnedObject();
        }
    }
}
