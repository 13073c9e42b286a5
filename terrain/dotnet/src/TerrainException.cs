using System;
using System.Runtime.CompilerServices;
using System.Text;
using System.Text.RegularExpressions;

namespace TerrainQuery
{
    /// <summary>A call was refused or has failed, and has changed nothing. A miss is never thrown.</summary>
    public sealed class TerrainException : Exception
    {
        public TerrainException(Status status, string message) : base(message) => Status = status;

        /// <summary>One of the negative statuses, such as <see cref="Status.BadData"/>.</summary>
        public Status Status { get; }
    }

    internal static unsafe class Errors
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static Status Check(int status, string function, TerrainMap? map) =>
            status >= 0 ? (Status)status : throw Refusal(status, function, map);

        public static int Misses(long count, string function, TerrainMap? map) =>
            count >= 0 ? (int)count : throw Refusal((int)count, function, map);

        public static Status Check(int status, NativeError* error) =>
            status >= 0 ? (Status)status : throw new TerrainException((Status)status, InCSharp(error));

        /// <summary>A query has no message of its own, so these look for the argument that it refused.</summary>
        public static void Blame(string function, FormattableString? fault)
        {
            if (fault != null)
            {
                throw new TerrainException(Status.Invalid, $"{function}: {FormattableString.Invariant(fault)}");
            }
        }

        public static FormattableString? UnlessFinite(string name, double x, double y, double z) =>
            double.IsFinite(x) && double.IsFinite(y) && double.IsFinite(z)
                ? null
                : (FormattableString)$"{name} must be finite, but is ({x}, {y}, {z})";

        public static FormattableString? IfNegative(string name, double value) =>
            value >= 0 ? null : (FormattableString)$"{name} must be 0 or more, but is {(float)value}";

        /// <summary>For a callback, which must not throw.</summary>
        public static int Report(Exception exception, NativeError* error)
        {
            var room = new Span<byte>(error->message, sizeof(NativeError));
            room.Clear();
            Encoding.UTF8.GetEncoder().Convert(exception.Message, room[..^1], true, out _, out _, out _);
            return (int)(exception is TerrainException { Status: < 0 } own ? own.Status : Status.Io);
        }

        /// <summary>With no argument to blame, the map can tell if its units are the cause.</summary>
        private static TerrainException Refusal(int status, string function, TerrainMap? map)
        {
            string message = $"{function}: {Native.terrain_status_message(status)}";
            if ((Status)status == Status.Invalid && map != null)
            {
                try
                {
                    Native.terrain_check_slopes(map);
                    Native.terrain_check_shapes(map);
                }
                catch (TerrainException units)
                {
                    message += $"\nOf this map: {units.Message}";
                }
            }
            return new TerrainException((Status)status, message);
        }

        private static string InCSharp(NativeError* error) =>
            Regex.Replace(Utf8.Read(error->message), @"TerrainLoadOptions\.(\w+)", option =>
                "LoadOptions." + Regex.Replace(option.Groups[1].Value, "(?:^|_)(.)",
                    word => word.Groups[1].Value.ToUpperInvariant()));
    }
}
