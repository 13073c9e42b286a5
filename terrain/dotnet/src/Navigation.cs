// Walkable ground, routes and flow fields. A position is a character's lowest point.
using System;
using System.Threading;

namespace TerrainQuery
{
    /// <summary>The ground that one kind of character can walk. Repair it after each change to its map or props.</summary>
    public sealed unsafe class WalkableGround : TerrainHandle
    {
        /// <summary>The costs are by material, and an infinite one forbids it.</summary>
        public WalkableGround(TerrainMap map, in CharacterSettings settings = default, in TerrainEnvironment environment = default, ReadOnlySpan<float> materialCosts = default, in NavigationOptions options = default)
            : base(Build(map, settings, environment, materialCosts, options.OrDefaults), map, environment.Props) { }

        private protected override void Destroy(IntPtr made) => Native.terrain_destroy_walkable_ground(made);

        private static IntPtr Build(TerrainMap map, in CharacterSettings settings, in TerrainEnvironment environment, ReadOnlySpan<float> costs, NavigationOptions options)
        {
            NativeEnvironment around;
            fixed (float* first = costs)
            {
                options.environment = environment.Write(&around);
                options.material_costs = first;
                options.material_count = (uint)costs.Length;
                Native.terrain_build_walkable_ground(map, settings, options, out IntPtr made);
                return made;
            }
        }

        /// <summary>It changes with each repair.</summary>
        public ulong Revision
        {
            get
            {
                Native.terrain_describe_walkable_ground(this, out ulong revision, out Arrays.Null<nuint>());
                return revision;
            }
        }

        public long MemoryBytes
        {
            get
            {
                Native.terrain_describe_walkable_ground(this, out _, out nuint bytes);
                return (long)bytes;
            }
        }

        public void Repair(in DirtyRegion edit) => Native.terrain_repair_after_edit(this, edit);

        public void Repair(in PropChange change) => Native.terrain_repair_after_prop(this, change);

        /// <summary>After these tiles have been attached or detached.</summary>
        public void Repair(ReadOnlySpan<TileIndex> tiles) => Native.terrain_repair_after_tiles(this, tiles.First(), tiles.Length);

        /// <summary>Where a character stands at a position, or why it cannot.</summary>
        public Status StandingPlace(Vec3d position, out Vec3d place) => Native.terrain_standing_place(this, position, out place);

        public Status NearestStandingPlace(Vec3d position, double maxDistance, out Vec3d place) =>
            Native.terrain_nearest_standing_place(this, position, maxDistance, out place);

        public bool IsOpenGround(Vec3d position) =>
            Native.terrain_is_open_ground(this, position, out byte isOpen) == Status.Ok && isOpen != 0;

        /// <summary>Ok if a character can walk straight from one to the other, or else the reason.</summary>
        public Status CheckStraightWay(Vec3d from, Vec3d to) => Native.terrain_check_straight_way(this, from, to);

        /// <summary>Ok if any route leads there, without finding it.</summary>
        public Status CheckReach(Vec3d from, Vec3d to) => Native.terrain_check_reach(this, from, to);

        /// <summary>The velocity for a character's next input. It has arrived once <c>next</c>, which starts at 0, is past the last waypoint.</summary>
        public Vec3 Follow(ReadOnlySpan<Waypoint> waypoints, ref int next, in CharacterState state, float speed, double dt)
        {
            nuint index = checked((nuint)next);
            Native.terrain_follow_route(this, waypoints.First(), waypoints.Length, ref index, state, speed, dt, out Vec3 velocity);
            next = (int)index;
            return velocity;
        }
    }

    public readonly struct Route
    {
        private readonly Status status;
        private readonly ReadOnlyMemory<Waypoint> waypoints;

        internal Route(Status status, in NativeRoute native, ReadOnlyMemory<Waypoint> waypoints) =>
            (this.status, Length, Cost, AtFault, this.waypoints) = (status, native.length, native.cost, (RouteEnd)native.at_fault, waypoints);

        public Status Status => status == Status.Ok && waypoints.IsEmpty ? Status.Invalid : status;
        /// <summary>They hold until the search is used again. Keep them with <c>ToArray</c>.</summary>
        public ReadOnlySpan<Waypoint> Waypoints => waypoints.Span;
        public double Length { get; }
        public double Cost { get; }
        /// <summary>The end that a miss is about.</summary>
        public RouteEnd AtFault { get; }

        public static implicit operator bool(in Route route) => route.Status == Status.Ok;
    }

    /// <summary>The memory for finding one route at a time.</summary>
    public sealed unsafe class RouteSearch : TerrainHandle
    {
        private const int SizeMax = -1;

        private Waypoint[] waypoints = new Waypoint[256];

        public RouteSearch(WalkableGround ground) : base(Make(ground), ground) { }

        private protected override void Destroy(IntPtr made) => Native.terrain_destroy_route_search(made);

        private static IntPtr Make(WalkableGround ground)
        {
            Native.terrain_create_route_search(ground, out IntPtr made);
            return made;
        }

        /// <summary>
        /// With <c>orNearest</c>, a miss may still have waypoints. The budget is the most work for each call, in
        /// steps of about 0.1 microseconds. After Unfinished, resume it.
        /// </summary>
        public Route Find(Vec3d start, Vec3d goal, bool orNearest = false, int? budget = null)
        {
            if (budget < 0)
            {
                throw new ArgumentOutOfRangeException(nameof(budget), "A budget cannot be negative.");
            }
            return Keep(Native.terrain_find_route(this, start, goal, orNearest, budget ?? SizeMax, out NativeRoute route), route);
        }

        public Route Resume() => Keep(Native.terrain_resume_route(this, out NativeRoute route), route);

        private Route Keep(Status status, in NativeRoute route)
        {
            var kept = new Route(status, route, Arrays.Keep(route.waypoints, route.waypoint_count, ref waypoints));
            GC.KeepAlive(this);  // The waypoints were the native search's.
            return kept;
        }
    }

    /// <summary>The way to one goal from everywhere.</summary>
    public sealed class FlowField : TerrainHandle
    {
        private static int lastNumber;

        /// <summary>What a crowd's member knows it by. Unlike its address, no later field has the same.</summary>
        internal readonly IntPtr Number = (IntPtr)Interlocked.Increment(ref lastNumber);

        public FlowField(WalkableGround ground, Vec3d goal, double maxCost = double.PositiveInfinity)
            : base(Build(ground, goal, maxCost), ground) { }

        private protected override void Destroy(IntPtr made) => Native.terrain_destroy_flow_field(made);

        private static IntPtr Build(WalkableGround ground, Vec3d goal, double maxCost)
        {
            Native.terrain_build_flow_field(ground, goal, maxCost, out IntPtr made);
            return made;
        }

        public Status StepAt(Vec3d position, out FlowStep step) => Native.terrain_flow_step_at(this, position, out step);
    }
}
