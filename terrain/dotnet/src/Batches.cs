// What a batch reads, in place: floats or doubles, packed or inside the caller's own structs.
using System;
using System.Linq;
using System.Numerics;
using System.Reflection;
using System.Runtime.InteropServices;

namespace TerrainQuery
{
    /// <summary>What a type is made of, found once. Its size cannot tell floats from integers or from half as many doubles.</summary>
    internal static class Makeup<T>
    {
        public static readonly bool IsFloats = IsAll(typeof(T), typeof(float));
        public static readonly bool IsDoubles = IsAll(typeof(T), typeof(double));

        private static bool IsAll(Type type, Type number) =>
            type.IsPrimitive || !type.IsValueType
                ? type == number
                : type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic) is { Length: > 0 } fields &&
                  fields.All(field => IsAll(field.FieldType, number));
    }

    internal readonly unsafe ref struct Column
    {
        /// <summary>Starts at the first number. It is for pinning, and does not reach the last.</summary>
        public readonly ReadOnlySpan<byte> Bytes;
        public readonly int Length;
        private readonly SampleType type;
        private readonly int stride;

        private Column(ReadOnlySpan<byte> bytes, int length, SampleType type, int stride)
        {
            Bytes = bytes;
            Length = length;
            this.type = type;
            this.stride = stride;
        }

        public static Column Of<T>(ReadOnlySpan<T> items, int numbers) where T : unmanaged => Of<T, T>(items, numbers, 0);

        /// <summary>Items that have a field of <c>numbers</c> floats or doubles at <c>offset</c>.</summary>
        private static Column Of<T, TField>(ReadOnlySpan<T> items, int numbers, long offset)
            where T : unmanaged where TField : unmanaged
        {
            SampleType type =
                Makeup<TField>.IsFloats && sizeof(TField) == numbers * sizeof(float) ? SampleType.F32
                : Makeup<TField>.IsDoubles && sizeof(TField) == numbers * sizeof(double) ? SampleType.F64
                : throw new ArgumentException($"A vector is three floats or three doubles, which {typeof(TField).Name} is not.");
            ReadOnlySpan<byte> first = items.IsEmpty ? default : MemoryMarshal.AsBytes(items[..1])[(int)offset..];
            return new Column(first, items.Length, type, sizeof(T));
        }

        public static Column OfField<T, TField>(ReadOnlySpan<T> items, in TField first, int numbers)
            where T : unmanaged where TField : unmanaged
        {
            fixed (T* start = items)
            fixed (TField* field = &first)
            {
                long offset = (byte*)field - (byte*)start;
                if (offset < 0 || offset + sizeof(TField) > sizeof(T))
                {
                    throw new ArgumentException("It must be a field of the first item.", nameof(first));
                }
                return Of<T, TField>(items, numbers, offset);
            }
        }

        public NativeInput At(byte* pinned) => new() { data = pinned, type = type, stride = (nuint)stride };
    }

    /// <summary>Coordinates for a batch. Arrays and spans of floats or doubles convert to it.</summary>
    public readonly ref struct Numbers
    {
        internal readonly Column Column;

        private Numbers(Column column) => Column = column;

        public int Length => Column.Length;

        /// <summary>One field of each item: <c>Numbers.Field&lt;Tree&gt;(trees, in trees[0].X)</c>.</summary>
        public static Numbers Field<T>(ReadOnlySpan<T> items, in float first) where T : unmanaged =>
            new(Column.OfField(items, first, 1));

        public static Numbers Field<T>(ReadOnlySpan<T> items, in double first) where T : unmanaged =>
            new(Column.OfField(items, first, 1));

        public static implicit operator Numbers(ReadOnlySpan<float> all) => new(Column.Of(all, 1));
        public static implicit operator Numbers(ReadOnlySpan<double> all) => new(Column.Of(all, 1));
        public static implicit operator Numbers(Span<float> all) => (ReadOnlySpan<float>)all;
        public static implicit operator Numbers(Span<double> all) => (ReadOnlySpan<double>)all;
        public static implicit operator Numbers(float[] all) => (ReadOnlySpan<float>)all;
        public static implicit operator Numbers(double[] all) => (ReadOnlySpan<double>)all;
    }

    /// <summary>Vectors for a batch. Arrays and spans of <see cref="Vec3"/> or <see cref="Vec3d"/> convert to it.</summary>
    public readonly ref struct Vectors
    {
        internal readonly Column Column;

        private Vectors(Column column) => Column = column;

        public int Length => Column.Length;

        /// <summary>Any struct of three floats or three doubles, such as an engine's own <c>Vector3</c>.</summary>
        public static Vectors Of<T>(ReadOnlySpan<T> all) where T : unmanaged => new(Column.Of(all, 3));

        public static Vectors Of<T>(T[] all) where T : unmanaged => Of<T>(all.AsSpan());

        /// <summary>One such field of each item, named by the first item's.</summary>
        public static Vectors Field<T, TVector>(ReadOnlySpan<T> items, in TVector first)
            where T : unmanaged where TVector : unmanaged => new(Column.OfField(items, first, 3));

        public static implicit operator Vectors(ReadOnlySpan<Vec3> all) => Of(all);
        public static implicit operator Vectors(ReadOnlySpan<Vec3d> all) => Of(all);
        public static implicit operator Vectors(Span<Vec3> all) => Of<Vec3>(all);
        public static implicit operator Vectors(Span<Vec3d> all) => Of<Vec3d>(all);
        public static implicit operator Vectors(Vec3[] all) => Of(all);
        public static implicit operator Vectors(Vec3d[] all) => Of(all);
        public static implicit operator Vectors(Vector3[] all) => Of(all);
    }
}
