#include "terrain/props.hpp"

#include <algorithm>

#include "base/guarded.hpp"
#include "base/up_axis.hpp"
#include "character/props/prop_store.hpp"

namespace terrain {
namespace detail {
namespace {

/// So that the squares of a query's lengths stay finite.
constexpr double greatest_length = 1e15;

bool is_within(const Vector& vector, double limit) {
  return std::abs(vector.x) <= limit && std::abs(vector.y) <= limit && std::abs(vector.z) <= limit;
}

bool is_radius(double radius) { return radius >= 0 && radius <= greatest_length; }

bool is_size(float size) { return size >= 1e-4F && size <= 1e6F; }

const char* fault_in_shape(const Prop& prop) {
  switch (prop.shape) {
    case PropShape::box: {
      const Vec3& half = prop.half_extents;
      if (!is_size(half.x()) || !is_size(half.y()) || !is_size(half.z())) {
        return "a box's half_extents must be from 0.0001 to 1e6";
      }
      const Rotation& turn = prop.rotation;
      const double size = magnitude(Vector{turn.x, turn.y, turn.z}) + std::abs(turn.w);
      return size > 0 && is_finite(size) ? nullptr
                                         : "a box's rotation must be finite, and not zero";
    }
    case PropShape::cylinder:
      return is_size(prop.radius) && is_size(prop.half_height)
                 ? nullptr
                 : "a cylinder's radius and half_height must be from 0.0001 to 1e6";
    case PropShape::sphere:
      return is_size(prop.radius) ? nullptr : "a sphere's radius must be from 0.0001 to 1e6";
  }
  return "a prop's shape must be a box, a cylinder or a sphere";
}

const char* fault_in(const Prop& prop) {
  if (!is_within(to_z_up(prop.centre, UpAxis::z), 1e9)) {
    return "a prop's centre must be finite, and within 1e9 of the origin on each axis";
  }
  if (!is_within(to_z_up(prop.velocity, UpAxis::z), 1e6)) {
    return "a prop's velocity must be finite, and at most 1e6 on each axis";
  }
  return fault_in_shape(prop);
}

Error no_such_prop() {
  return invalid_argument("the id names no prop of this set; it may have been removed");
}

Extent from_above(const Bounds& box) { return {box.low.x, box.low.y, box.high.x, box.high.y}; }

}  // namespace
}  // namespace detail

using namespace detail;

Prop Prop::box(const Vec3d& centre, const Vec3& half_extents, Rotation rotation) noexcept {
  return {.centre = centre, .half_extents = half_extents, .rotation = rotation};
}

Prop Prop::cylinder(const Vec3d& centre, float radius, float half_height) noexcept {
  return {
      .shape = PropShape::cylinder, .centre = centre, .radius = radius, .half_height = half_height};
}

Prop Prop::sphere(const Vec3d& centre, float radius) noexcept {
  return {.shape = PropShape::sphere, .centre = centre, .radius = radius};
}

Props::Props(UpAxis up, const Allocator& allocator) noexcept : up_(up), allocator_(allocator) {}
Props::Props(Props&& other) noexcept = default;
Props& Props::operator=(Props&& other) noexcept = default;
Props::~Props() = default;

Result<Props> Props::clone() const noexcept {
  return guarded([&]() -> Result<Props> {
    Props copy(up_, allocator_);
    copy.store_ = store_ ? std::make_unique<PropStore>(*store_) : nullptr;
    return copy;
  });
}

Result<PropChange> Props::add(const Prop& prop) noexcept {
  return guarded([&]() -> Result<PropChange> {
    if (const char* const fault = fault_in(prop)) {
      return invalid_argument(fault);
    }
    if (size() == most_props) {
      return Error{ErrorCode::too_large, "a set holds at most 1,048,576 props; remove some first"};
    }
    if (!store_) {
      store_ = std::make_unique<PropStore>(up_, allocator_);
    }
    // A copy, because `prop` may be one of this set's, which move when it grows.
    const PropIndex index = store_->add(Prop(prop));
    const Extent extent = from_above(store_->bounds(index));
    return PropChange{store_->id_of(index), extent, extent};
  });
}

Result<PropChange> Props::move(PropId id, const Vec3d& centre) noexcept {
  const Prop* const old = find(id);
  Prop moved = old != nullptr ? *old : Prop{};
  moved.centre = centre;
  return replace(id, moved);
}

Result<PropChange> Props::replace(PropId id, const Prop& prop) noexcept {
  return guarded([&]() -> Result<PropChange> {
    const Answer<Extent> before = extent_of(id);
    if (!before) {
      return no_such_prop();
    }
    if (const char* const fault = fault_in(prop)) {
      return invalid_argument(fault);
    }
    store_->replace(id.index, prop);
    return PropChange{id, *before, from_above(store_->bounds(id.index))};
  });
}

Result<PropChange> Props::remove(PropId id) noexcept {
  return guarded([&]() -> Result<PropChange> {
    const Answer<Extent> before = extent_of(id);
    if (!before) {
      return no_such_prop();
    }
    store_->remove(id.index);
    return PropChange{id, *before, *before};
  });
}

std::size_t Props::size() const noexcept { return store_ ? store_->size() : 0; }

std::size_t Props::memory_bytes() const noexcept { return store_ ? store_->memory_bytes() : 0; }

const Prop* Props::find(PropId id) const noexcept {
  return store_ && store_->has(id) ? &store_->prop(id.index) : nullptr;
}

Answer<Extent> Props::extent_of(PropId id) const noexcept {
  return find(id) != nullptr ? Answer<Extent>(from_above(store_->bounds(id.index)))
                             : Status::invalid;
}

Answer<std::size_t> Props::in_box(const Vec3d& min, const Vec3d& max,
                                  std::span<PropId> ids) const noexcept {
  const Bounds box = {to_z_up(min, up_), to_z_up(max, up_)};
  if (!(box.low.x <= box.high.x && box.low.y <= box.high.y && box.low.z <= box.high.z)) {
    return Status::invalid;
  }
  // A heap keeps the lowest indices, in whatever order they come.
  const auto by_index = [](PropId one, PropId other) { return one.index < other.index; };
  std::size_t count = 0;
  auto end = ids.begin();
  const auto collect = [&](PropIndex index) {
    ++count;
    if (end == ids.end()) {
      if (ids.empty() || index > ids.front().index) {
        return;
      }
      std::pop_heap(ids.begin(), end--, by_index);
    }
    *end++ = store_->id_of(index);
    std::push_heap(ids.begin(), end, by_index);
  };
  if (store_) {
    store_->for_each_in(box, collect);
  }
  std::sort_heap(ids.begin(), end, by_index);
  return count;
}

Answer<PropDistance> Props::distance_to_point(PropId id, const Vec3d& point) const noexcept {
  return distance_to_capsule(id, point, 0, 0);
}

Answer<PropDistance> Props::distance_to_capsule(PropId id, const Vec3d& sole, float radius,
                                                float height) const noexcept {
  const Vector lowest = to_z_up(sole, up_);
  const double shaft = height - 2.0 * radius;
  if (find(id) == nullptr || !is_within(lowest, greatest_length) || !is_radius(radius) ||
      !is_radius(shaft)) {
    return Status::invalid;
  }
  const Separation found =
      store_->solid(id.index).from_segment(lowest + upwards * radius, upwards * shaft);
  return PropDistance{found.distance - radius, to_world<double>(found.point, up_),
                      to_world<float>(found.normal, up_)};
}

Answer<PropRest> Props::rest_on(PropId id, double x, double y, float radius) const noexcept {
  if (find(id) == nullptr || !is_within({x, y, 0}, greatest_length) || !is_radius(radius)) {
    return Status::invalid;
  }
  const std::optional<Separation> rest = store_->solid(id.index).rest({x, y, 0}, radius);
  if (!rest) {
    return Status::clear;
  }
  return PropRest{rest->point.z + (rest->normal.z - 1) * radius, to_world<double>(rest->point, up_),
                  to_world<float>(rest->normal, up_)};
}

}  // namespace terrain
