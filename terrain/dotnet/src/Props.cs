using System;

namespace TerrainQuery
{
    public partial struct Prop
    {
        public static Prop Box(Vec3d centre, Vec3 halfExtents, Rotation? rotation = null) =>
            new() { Centre = centre, HalfExtents = halfExtents, Rotation = rotation ?? Rotation.Identity };

        /// <summary>Its axis is the up axis.</summary>
        public static Prop Cylinder(Vec3d centre, float radius, float halfHeight) =>
            new() { Shape = PropShape.Cylinder, Centre = centre, Radius = radius, HalfHeight = halfHeight };

        public static Prop Sphere(Vec3d centre, float radius) =>
            new() { Shape = PropShape.Sphere, Centre = centre, Radius = radius };
    }

    public partial struct PropId
    {
        /// <summary>False, for instance, in a hit on the ground.</summary>
        public readonly bool NamesAProp => Generation != 0;
    }

    /// <summary>
    /// Boxes, upright cylinders and spheres for characters, balls and casts to meet. An id that names none is refused.
    /// </summary>
    public sealed class Props : TerrainHandle
    {
        /// <summary>An empty set with the map's up axis.</summary>
        public Props(TerrainMap map, TerrainAllocator allocator = default) : base(Make(map, allocator)) { }

        private Props(IntPtr made) : base(made) { }

        private protected override void Destroy(IntPtr made) => Native.terrain_destroy_props(made);

        private static IntPtr Make(TerrainMap map, TerrainAllocator allocator)
        {
            Native.terrain_create_props(map, allocator, out IntPtr made);
            return made;
        }

        public Props Clone()
        {
            Native.terrain_clone_props(this, out IntPtr made);
            return new Props(made);
        }

        public Prop this[PropId id]
        {
            get
            {
                Prop prop = default(Prop).OrDefaults;
                Native.terrain_find_prop(this, id, out prop);
                return prop;
            }
        }

        /// <summary>The change has the new prop's id.</summary>
        public PropChange Add(in Prop prop)
        {
            Native.terrain_add_prop(this, prop.OrDefaults, out PropChange change);
            return change;
        }

        public PropChange Move(PropId id, Vec3d centre)
        {
            Native.terrain_move_prop(this, id, centre, out PropChange change);
            return change;
        }

        public PropChange Replace(PropId id, in Prop prop)
        {
            Native.terrain_replace_prop(this, id, prop.OrDefaults, out PropChange change);
            return change;
        }

        public PropChange Remove(PropId id)
        {
            Native.terrain_remove_prop(this, id, out PropChange change);
            return change;
        }

        /// <summary>Counts the props in a box, and writes as many ids as there is room for.</summary>
        public int InBox(Vec3d min, Vec3d max, Span<PropId> ids)
        {
            Native.terrain_props_in_box(this, min, max, ids.Length, out ids.First(), out nuint count);
            return (int)count;
        }

        /// <summary>From a point, or from the upright capsule that stands on it. Negative for an overlap.</summary>
        public GroundPoint DistanceTo(PropId id, Vec3d sole, float radius = 0, float height = 0)
        {
            Native.terrain_distance_to_prop(this, id, sole, radius, height, out GroundPoint nearest);
            return nearest;
        }

        /// <summary>The lowest point of a sphere that is lowered onto a prop at (x, y), or Clear.</summary>
        public Status RestOn(PropId id, double x, double y, float radius, out double height, out Vec3 normal) =>
            Native.terrain_rest_on_prop(this, id, x, y, radius, out height, out normal);
    }
}
