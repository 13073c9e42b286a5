using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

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
        private readonly TerrainHandle?[] supports;
        private IntPtr usable;
        private bool hasSupported;

        private protected TerrainHandle(IntPtr made, params TerrainHandle?[] supports)
            : base(IntPtr.Zero, ownsHandle: true)
        {
            SetHandle(made);
            usable = made;
            this.supports = supports;
            foreach (TerrainHandle? support in supports)
            {
                support?.DangerousAddRef(ref support.hasSupported);
            }
        }

        public sealed override bool IsInvalid => handle == IntPtr.Zero;

        internal IntPtr Pointer
        {
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get => usable != IntPtr.Zero ? usable : throw Disposed();
        }

        internal bool IsDisposed => usable == IntPtr.Zero;

        /// <summary>Hands the object over to the library, which will destroy it.</summary>
        internal IntPtr GiveUp()
        {
            if (hasSupported)
            {
                throw new InvalidOperationException("A map with walkable ground cannot become a tile.");
            }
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
            foreach (TerrainHandle? support in supports)
            {
                support?.DangerousRelease();
            }
            return true;
        }

        private ObjectDisposedException Disposed() => new(GetType().Name);
    }
}
