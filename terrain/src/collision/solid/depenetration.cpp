// The way out of the ground. Between faces that meet at less than a right angle, a push out of one
// is a push into the other, and pushes along their normals would zigzag up the crease for ever.
#include "collision/search/tolerance.hpp"
#include "collision/solid/solid_ground.hpp"

namespace terrain::detail {
namespace {

using Vector = Point<double>;

Vector push_of(const Penetration& contact) {
  return convert<double>(contact.normal) * contact.depth;
}

Shape moved_by(const Shape& shape, const Vector& push) {
  return {shape.centre + push, shape.axis, shape.radius};
}

/// The deepest contact that a push leaves, or `clear` if rounding explains it.
Answer<Penetration> overlap_after(const Grid& grid, const Shape& shape, const Vector& push,
                                  Precision precision) {
  const Shape moved = moved_by(shape, push);
  const Answer<Penetration> contact = overlap(grid, moved, precision);
  const double size = shape.radius + magnitude(shape.axis) + magnitude(push);
  return contact && contact->depth <= skins_of_error * skin_at(grid, moved.centre.z, size)
             ? Status::clear
             : contact;
}

/// Adds the least to a push that also leaves the next contact, and takes none of the push back.
Vector extended(const Vector& push, const Penetration& next) {
  const Vector normal = convert<double>(next.normal);
  const Vector aside = normal - push * (std::min(dot(normal, push), 0.0) / dot(push, push));
  // Both point up, so only rounding can make them opposite.
  const double gain = std::max(dot(aside, normal), float_rounding);
  return push + aside * (next.depth / gain);
}

/// A push with as much lift added as frees the shape.
Answer<Vector> with_lift(const Grid& grid, const Shape& shape, const Vector& push) {
  const Answer<Penetration> lift = lift_out(grid, moved_by(shape, push));
  if (lift.status() == Status::not_loaded) {
    return Status::not_loaded;
  }
  return lift ? push + push_of(*lift) : push;
}

/// Follows a crease from the contact that the first push runs into.
Answer<Vector> out_along_crease(const Grid& grid, const Shape& shape, Vector push,
                                Answer<Penetration> next, Precision precision) {
  // One is enough for two planes. What more leave of a pit is small, and is lifted.
  constexpr int most_extensions = 4;
  for (int count = 0; next && count < most_extensions; ++count) {
    push = extended(push, *next);
    next = overlap_after(grid, shape, push, precision);
  }
  if (next.status() == Status::not_loaded) {
    return Status::not_loaded;
  }
  return next ? with_lift(grid, shape, push) : push;
}

}  // namespace

Answer<Penetration> depenetration(const Grid& grid, const Shape& shape, Precision precision) {
  const Answer<Penetration> deepest = overlap(grid, shape, precision);
  if (!deepest || deepest->depth == 0) {
    return deepest;
  }
  const Answer<Penetration> next = overlap_after(grid, shape, push_of(*deepest), precision);
  if (next.status() == Status::not_loaded) {
    return next;
  }
  if (!next || dot(next->normal, deepest->normal) >= 0) {
    return deepest;
  }
  const Answer<Vector> along = out_along_crease(grid, shape, push_of(*deepest), next, precision);
  const Answer<Vector> up = with_lift(grid, shape, {});
  if (!along || !up) {
    return Status::not_loaded;
  }
  // The planes of a narrow slot run on far above its rim.
  const Vector push = up->z >= deepest->depth && up->z < length(*along) ? *up : *along;
  Penetration contact = *deepest;
  contact.depth = length(push);
  contact.normal = convert<float>(push / contact.depth);
  return contact;
}

}  // namespace terrain::detail
