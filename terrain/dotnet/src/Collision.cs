// Closest points, grounding, rays, sweeps, overlaps, arcs and scans.
using System;

namespace TerrainQuery
{
    public struct CastOptions
    {
        /// <summary>The cast, or any part of a line of sight, may be beneath the surface, as in a cave.</summary>
        public bool Underground;
        /// <summary>If not null, they are in the way too. Scans refuse them.</summary>
        public Props? Props;

        internal readonly unsafe NativeCastOptions* Write(NativeCastOptions* native)
        {
            *native = new() { size = (uint)sizeof(NativeCastOptions), underground = Underground ? 1 : 0, props = Props?.Pointer ?? default };
            return native;
        }
    }

    public sealed unsafe partial class TerrainMap
    {
        /// <summary>The closest point of the whole surface, also from beside the map or over a hole.</summary>
        public GroundPoint ClosestPoint(Vec3d point)
        {
            Native.terrain_closest_point(this, point, out GroundPoint closest);
            return closest;
        }

        /// <summary>Puts a point on the ground: by default, at the closest place.</summary>
        public GroundPoint Ground(Vec3d point, in GroundOptions options = default)
        {
            Native.terrain_ground(this, point, options, out GroundPoint grounded);
            return grounded;
        }

        public int GroundPoints(Vectors points, Span<GroundPoint> grounded, in GroundOptions options = default) =>
            Native.terrain_ground_points(this, Arrays.Count(points.Length, grounded.Length), points, options, out grounded.First());

        /// <summary>The lowest point of a sphere or an upright capsule that is lowered onto the ground.</summary>
        public Surface RestAt(double x, double y, float radius)
        {
            Native.terrain_rest_at(this, x, y, radius, out Surface rest);
            return rest;
        }

        /// <summary>The tilt that turns the up axis into the normal, and keeps the heading if one is given.</summary>
        public Rotation AlignToGround(Vec3d normal, Vec3d? heading = null)
        {
            Vec3d given;
            Native.terrain_align_to_ground(this, normal, heading.OrNull(&given), out Rotation rotation);
            return rotation;
        }

        /// <summary>The first ground from <c>from</c> to <c>from + delta</c>. One that starts inside hits at once.</summary>
        public Hit Raycast(Vec3d from, Vec3d delta, in CastOptions options = default)
        {
            Native.terrain_raycast_with(this, from, delta, options, out Hit hit);
            return hit;
        }

        public Hit CastSphere(Vec3d centre, float radius, Vec3d delta, in CastOptions options = default)
        {
            Native.terrain_cast_sphere_with(this, centre, radius, delta, options, out Hit hit);
            return hit;
        }

        /// <summary>For the capsule whose end spheres have the centres a and b.</summary>
        public Hit CastCapsule(Vec3d a, Vec3d b, float radius, Vec3d delta, in CastOptions options = default)
        {
            Native.terrain_cast_capsule_with(this, a, b, radius, delta, options, out Hit hit);
            return hit;
        }

        /// <summary>As for a cast: Clear if the points see each other, and Ok if the ground is in the way.</summary>
        public Status LineOfSight(Vec3d from, Vec3d to, in CastOptions options = default) =>
            Native.terrain_line_of_sight_with(this, from, to, options);

        /// <summary>Whether the line of sight is known to be clear.</summary>
        public bool CanSee(Vec3d from, Vec3d to, in CastOptions options = default) =>
            LineOfSight(from, to, options) == Status.Clear;

        public int Raycasts(Vectors froms, Vectors deltas, Span<Hit> hits, in CastOptions options = default) =>
            Native.terrain_raycasts_with(this, Arrays.Count(froms.Length, deltas.Length, hits.Length), froms, deltas, options, out hits.First());

        public int CastSpheres(Vectors centres, float radius, Vectors deltas, Span<Hit> hits, in CastOptions options = default) =>
            Native.terrain_cast_spheres_with(this, Arrays.Count(centres.Length, deltas.Length, hits.Length), centres, radius, deltas, options, out hits.First());

        public int CastCapsules(Vectors a, Vectors b, float radius, Vectors deltas, Span<Hit> hits, in CastOptions options = default) =>
            Native.terrain_cast_capsules_with(this, Arrays.Count(Arrays.Count(a.Length, b.Length), deltas.Length, hits.Length), a, b, radius, deltas, options, out hits.First());

        public int LinesOfSight(Vectors froms, Vectors tos, Span<Status> sights, in CastOptions options = default) =>
            Native.terrain_lines_of_sight_with(this, Arrays.Count(froms.Length, tos.Length, sights.Length), froms, tos, options, out sights.First());

        /// <summary>The deepest contact with the solid ground, and the way out.</summary>
        public Overlap OverlapSphere(Vec3d centre, float radius)
        {
            Native.terrain_overlap_sphere(this, centre, radius, out Overlap overlap);
            return overlap;
        }

        public Overlap OverlapCapsule(Vec3d a, Vec3d b, float radius)
        {
            Native.terrain_overlap_capsule(this, a, b, radius, out Overlap overlap);
            return overlap;
        }

        /// <summary>The lowest and highest ground in a rectangle.</summary>
        public Status HeightRangeIn(Extent rectangle, out HeightRange range) =>
            Native.terrain_height_range_in(this, rectangle, out range);

        /// <summary>Counts the triangles whose bounds meet the box, and writes as many as there is room for.</summary>
        public Status TrianglesInBox(Vec3d min, Vec3d max, Span<Triangle> triangles, out long count)
        {
            Status status = Native.terrain_triangles_in_box(this, min, max, out triangles.First(), triangles.Length, out nuint all);
            count = (long)all;
            return status;
        }

        /// <summary>A point or a sphere that flies under gravity. The hit's fraction is of the duration.</summary>
        public Hit CastArc(Vec3d from, Vec3d velocity, double duration, in ArcOptions options = default)
        {
            Native.terrain_cast_arc(this, from, velocity, duration, options, out Hit hit);
            return hit;
        }

        public int CastArcs(Vectors froms, Vectors velocities, double duration, Span<Hit> hits, in ArcOptions options = default) =>
            Native.terrain_cast_arcs(this, Arrays.Count(froms.Length, velocities.Length, hits.Length), froms, velocities, duration, options, out hits.First());

        /// <summary>The two ways to reach a target at this speed, or TooFar.</summary>
        public Status LaunchesTo(Vec3d from, Vec3d to, double speed, out Launch low, out Launch high, in ArcOptions options = default) =>
            Native.terrain_launches_to(this, from, to, speed, options, out low, out high);

        /// <summary>The heights under a pattern: all of it at the first pose, then at the second, and so on.</summary>
        public int ScanHeights(ReadOnlySpan<ScanPose> poses, ReadOnlySpan<Vec3> pattern, Span<float> heights, ScanFrame frame = ScanFrame.Heading, float fallback = float.NaN, Span<Status> statuses = default)
        {
            fixed (Status* each = &statuses.Optional(Arrays.Count(checked(poses.Length * pattern.Length), heights.Length)))
            {
                return Native.terrain_scan_heights(this, poses.Length, poses.First(), pattern.Length, pattern.First(), (int)frame, MissesAs(fallback, each), out heights.First());
            }
        }

        /// <summary>The hits of a fan of rays, in the same order.</summary>
        public int ScanRays(ReadOnlySpan<ScanPose> poses, ReadOnlySpan<ScanRay> fan, Span<Hit> hits, ScanFrame frame = ScanFrame.Body, in CastOptions options = default)
        {
            Arrays.Count(checked(poses.Length * fan.Length), hits.Length);
            return Native.terrain_scan_rays(this, poses.Length, poses.First(), fan.Length, fan.First(), (int)frame, options, out hits.First());
        }

        /// <summary>Only their distances.</summary>
        public int ScanRanges(ReadOnlySpan<ScanPose> poses, ReadOnlySpan<ScanRay> fan, Span<float> ranges, ScanFrame frame = ScanFrame.Body, float fallback = float.NaN, Span<Status> statuses = default, in CastOptions options = default)
        {
            fixed (Status* each = &statuses.Optional(Arrays.Count(checked(poses.Length * fan.Length), ranges.Length)))
            {
                return Native.terrain_scan_ranges(this, poses.Length, poses.First(), fan.Length, fan.First(), (int)frame, MissesAs(fallback, each), options, out ranges.First());
            }
        }
    }
}
