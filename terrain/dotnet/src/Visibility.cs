// Viewsheds, and long sight lines over a curved planet.
using System;

namespace TerrainQuery
{
    public sealed partial class TerrainMap
    {
        /// <summary>For sight lines and viewsheds. By default, the Earth has standard refraction and other bodies none.</summary>
        public double PlanetCurvature(double? refraction = null)
        {
            double curvature;
            _ = refraction is double given
                ? Native.terrain_planet_curvature_with(this, given, out curvature)
                : Native.terrain_planet_curvature(this, out curvature);
            return curvature;
        }

        /// <summary>Clear, or Ok if the ground is in the way.</summary>
        public Status CurvedLineOfSight(Vec3d from, Vec3d to, double curvature) =>
            Native.terrain_curved_line_of_sight(this, from, to, curvature);

        public int CurvedLinesOfSight(ReadOnlySpan<Vec3d> froms, ReadOnlySpan<Vec3d> tos, double curvature, Span<Status> sights) =>
            Native.terrain_curved_lines_of_sight(this, Arrays.Count(froms.Length, tos.Length, sights.Length), froms, tos, curvature, out sights.First());

        /// <summary>The line's least height over the ground.</summary>
        public Status SightClearance(Vec3d from, Vec3d to, out double clearance, double curvature = 0) =>
            Native.terrain_sight_clearance(this, from, to, curvature, out clearance);

        public bool PassesOverMap(Vec3d from, Vec3d to) => Native.terrain_passes_over_map(this, from, to) == Status.Ok;

        /// <summary>Ok, Outside if a segment is nowhere over the map, or Hole or NotLoaded if it crosses one.</summary>
        public Status GroundAlong(Vec3d from, Vec3d to) => Native.terrain_ground_along(this, from, to);

        /// <summary>
        /// Marks each sample of the options' window, or of the map. A miss is about the ground at the
        /// observer. <c>unknown</c> counts the samples that depend on a missing tile.
        /// </summary>
        public Status Viewshed(Observer observer, Span<Seen> mask, out long unknown, in ViewOptions options = default)
        {
            Status status = Native.terrain_viewshed(this, observer, options, ref mask.FirstByte(), mask.Length, out nuint count);
            unknown = (long)count;
            return status;
        }

        /// <summary>How high over each sample a target must be for the observer to see it.</summary>
        public Status LeastVisibleHeights(Observer observer, Span<float> heights, out long unknown, in ViewOptions options = default)
        {
            Status status = Native.terrain_least_visible_heights(this, observer, options, out heights.First(), heights.Length, out nuint count);
            unknown = (long)count;
            return status;
        }

        /// <summary>What any of the observers sees. It counts those that have no view.</summary>
        public int Viewsheds(ReadOnlySpan<Observer> observers, Span<Seen> mask, in ViewOptions options = default, Span<Status> statuses = default) =>
            Native.terrain_viewsheds(this, observers.Length, observers.First(), options, ref mask.FirstByte(), mask.Length, out statuses.Optional(observers.Length));

        /// <summary>A window that holds the observer's radius.</summary>
        public GridRect SamplesInView(Observer observer)
        {
            Native.terrain_samples_in_view(this, observer, out GridRect window);
            return window;
        }
    }
}
