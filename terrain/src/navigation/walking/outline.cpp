#include "navigation/walking/outline.hpp"

#include <numbers>

namespace terrain::detail::navigation {

Outline::Outline(const PropStore& props, PropIndex index)
    : is_round(props.prop(index).shape != PropShape::box),
      bottom(props.bounds(index).low.z),
      top(props.bounds(index).high.z) {
  const Prop& prop = props.prop(index);
  const Solid solid = props.solid(index);
  centre = solid.centre();
  if (is_round) {
    half_length = half_width = prop.radius;
    is_level = prop.shape == PropShape::cylinder;
    full_from = prop.shape == PropShape::sphere ? centre.z : bottom;
    full_to = prop.shape == PropShape::sphere ? centre.z : top;
    return;
  }
  const std::array<Vector, 3> edges = solid.half_edges();
  axis = unit(horizontal(*std::max_element(edges.begin(), edges.end(), [](auto& one, auto& other) {
    return dot(horizontal(one), one) < dot(horizontal(other), other);
  })));
  for (const Vector& edge : edges) {
    half_length += std::abs(edge.x * axis.x + edge.y * axis.y);
    half_width += std::abs(edge.y * axis.x - edge.x * axis.y);
    constexpr double least_upright_cosine = 0.9999;  // Under a degree.
    if (std::abs(edge.z) >= least_upright_cosine * length(edge)) {
      full_from = top - 2 * std::abs(edge.z);
      full_to = bottom + 2 * std::abs(edge.z);
      constexpr double greatest_unevenness = 1e-5;  // Of its size: a rotation is floats.
      is_level = top - full_to <= greatest_unevenness * solid.size();
    }
  }
}

std::optional<Span> Outline::crossing(const Vector& from, const Vector& to, double margin) const {
  const auto turned = [&](const Vector& offset) {
    return Vector{offset.x * axis.x + offset.y * axis.y, offset.y * axis.x - offset.x * axis.y, 0};
  };
  const Vector start = turned(from - centre);
  const Vector way = turned(to - from);
  Span span;
  // Keeps the shares at which |offset + share·rate| is at most `reach`.
  const auto clip = [&](double offset, double rate, double reach) {
    if (rate == 0) {
      span.last = std::abs(offset) <= reach ? span.last : -1;
      return;
    }
    span.first = std::max(span.first, -offset / rate - reach / std::abs(rate));
    span.last = std::min(span.last, -offset / rate + reach / std::abs(rate));
  };
  if (is_round) {
    const double size = length(way);
    const Vector heading = size > 0 ? Vector(way / size) : unit(start);
    const double aside = start.x * heading.y - start.y * heading.x;
    const double squared_chord = (half_length + margin) * (half_length + margin) - aside * aside;
    if (squared_chord < 0) {
      return std::nullopt;
    }
    clip(dot(start, heading), size, std::sqrt(squared_chord));
  } else {
    const double diagonal = half_length + half_width + margin * std::numbers::sqrt2;
    clip(start.x, way.x, half_length + margin);
    clip(start.y, way.y, half_width + margin);
    clip(start.x + start.y, way.x + way.y, diagonal);
    clip(start.x - start.y, way.x - way.y, diagonal);
  }
  return span.first <= span.last ? std::optional(span) : std::nullopt;
}

}  // namespace terrain::detail::navigation
