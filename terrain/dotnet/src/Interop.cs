// What the generated calls stand on.
using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

namespace System.Runtime.InteropServices
{
    /// <summary>.NET 5 and later know this by its name. Other runtimes ignore it.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class SuppressGCTransitionAttribute : Attribute { }
}

namespace TerrainQuery
{
    /// <summary>A struct's name in the C headers, by which the tests compare the layouts.</summary>
    [AttributeUsage(AttributeTargets.Struct)]
    internal sealed class CNameAttribute : Attribute
    {
        public CNameAttribute(string name) => Name = name;

        public string Name { get; }
    }

    /// <summary>Ahead-of-time compilers find a callback by this attribute's name.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type signature) { }
    }

    internal static unsafe class Utf8
    {
        public static byte[]? Of(string? text)
        {
            if (text != null && text.Contains('\0'))
            {
                throw new ArgumentException("A name or a path cannot hold the character U+0000.");
            }
            return text == null ? null : Encoding.UTF8.GetBytes(text + '\0');
        }

        public static string Read(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text) ?? "";
    }

    /// <summary>A native call takes an array as a reference to its first element, or to null.</summary>
    internal static class Arrays
    {
        public static ref T First<T>(this Span<T> span) => ref MemoryMarshal.GetReference(span);

        public static ref T First<T>(this ReadOnlySpan<T> span) => ref MemoryMarshal.GetReference(span);

        public static ref byte FirstByte<T>(this Span<T> span) where T : struct =>
            ref MemoryMarshal.Cast<T, byte>(span.Slice(0, Math.Min(span.Length, 1))).First();

        public static ref byte FirstByte<T>(this ReadOnlySpan<T> span) where T : struct =>
            ref MemoryMarshal.Cast<T, byte>(span.Slice(0, Math.Min(span.Length, 1))).First();

        public static ref T Null<T>() => ref default(Span<T>).First();

        /// <summary>A reference to <c>copy</c>, which receives the value, or to null if there is none.</summary>
        public static unsafe ref T OrNull<T>(this T? value, T* copy) where T : unmanaged
        {
            *copy = value.GetValueOrDefault();
            return ref value.HasValue ? ref *copy : ref Null<T>();
        }

        /// <summary>Ok is 0, so a result that nothing has filled in would pass for an answer. No answer is all zeros.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static unsafe bool IsBlank<T>(in T result) where T : unmanaged
        {
            fixed (T* start = &result)
            {
                for (int word = 0; word < sizeof(T) / sizeof(int); ++word)
                {
                    if (((int*)start)[word] != 0)
                    {
                        return false;
                    }
                }
            }
            return true;
        }

        /// <summary>The length that a batch's arrays must share.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static int Count(int one, int other) => one == other ? one : throw Unequal(one, other);

        public static int Count(int one, int second, int third) => Count(Count(one, second), third);

        /// <summary>For an output that may be left out.</summary>
        public static ref T Optional<T>(this Span<T> span, int count)
        {
            Count(count, span.IsEmpty ? count : span.Length);
            return ref span.IsEmpty ? ref Null<T>() : ref span.First();
        }

        /// <summary>Copies what the library owns into a buffer, which grows if it must.</summary>
        public static unsafe ReadOnlyMemory<T> Keep<T>(T* values, nuint count, ref T[] buffer)
            where T : unmanaged
        {
            var source = new ReadOnlySpan<T>(values, checked((int)count));
            if (buffer.Length < source.Length)
            {
                buffer = new T[Math.Max(source.Length, 2 * buffer.Length)];
            }
            source.CopyTo(buffer);
            return buffer.AsMemory(0, source.Length);
        }

        private static ArgumentException Unequal(int one, int other) =>
            new($"The arrays of a batch must be equally long, but one has {one} elements and another {other}.");
    }
}
