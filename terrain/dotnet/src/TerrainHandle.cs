using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

namespace TerrainQuery
{
    /// <summary>
    /// Something that the native library holds. Dispose of it, or else the garbage collector will.
    /// What it stands on stays in memory for as long as it does, even if that is disposed of first.
    /// </summary>
    /// <remarks>
    /// A call does not count itself as a user of the handle, which would take longer than a height.
    /// So disposing is a change like any other, and must not overlap another thread's call.
    /// </remarks>
    public abstract class TerrainHandle : SafeHandle
    {
        private readonly List<TerrainHandle> supports = new();
        private IntPtr usable;
        private int dependants;

        private protected TerrainHandle(IntPtr made, params TerrainHandle?[] supports)
            : base(IntPtr.Zero, ownsHandle: true)
        {
            SetHandle(made);
            usable = made;
            foreach (TerrainHandle? support in supports)
            {
                StandOn(support);
            }
        }

        public sealed override bool IsInvalid => handle == IntPtr.Zero;

        internal IntPtr Pointer
        {
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get => usable != IntPtr.Zero ? usable : throw Disposed();
        }

        internal bool IsDisposed => usable == IntPtr.Zero;

        /// <summary>Keeps another object in memory until this one is destroyed.</summary>
        private protected void StandOn(TerrainHandle? support)
        {
            if (support != null && !supports.Contains(support))
            {
                bool isAdded = false;
                support.DangerousAddRef(ref isAdded);
                Interlocked.Increment(ref support.dependants);
                supports.Add(support);
            }
        }

        internal void CheckThatItCanBecomeATile()
        {
            if (Volatile.Read(ref dependants) > 0)
            {
                throw new InvalidOperationException("A map cannot become a tile while walkable ground or a streamer uses it.");
            }
        }

        /// <summary>Hands the object over to the library, which will destroy it.</summary>
        internal IntPtr GiveUp()
        {
            CheckThatItCanBecomeATile();
            IntPtr given = Pointer;
            usable = IntPtr.Zero;
            SetHandleAsInvalid();
            return given;
        }

        private protected abstract void Destroy(IntPtr made);

        protected sealed override void Dispose(bool disposing)
        {
            usable = IntPtr.Zero;
            base.Dispose(disposing);
        }

        protected sealed override bool ReleaseHandle()
        {
            Destroy(handle);
            foreach (TerrainHandle support in supports)
            {
                Interlocked.Decrement(ref support.dependants);
                support.DangerousRelease();
            }
            return true;
        }

        private ObjectDisposedException Disposed() => new(GetType().Name);
    }
}
