// Solid things that stand in the world: boxes, upright cylinders and spheres. Characters and balls
// collide with them, and casts can include them. Nothing pushes a prop: the game moves it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "terrain/alignment.hpp"
#include "terrain/allocator.hpp"
#include "terrain/answer.hpp"
#include "terrain/layout.hpp"
#include "terrain/result.hpp"
#include "terrain/vector.hpp"

namespace terrain {

namespace detail {
class PropStore;
}

enum class PropShape : std::uint8_t { box, cylinder, sphere };

/// Sizes are from 0.0001 to 1e6. Those that the shape does not use are ignored.
struct Prop {
  static Prop box(const Vec3d& centre, const Vec3& half_extents, Rotation rotation = {}) noexcept;
  /// Its axis is the up axis.
  static Prop cylinder(const Vec3d& centre, float radius, float half_height) noexcept;
  static Prop sphere(const Vec3d& centre, float radius) noexcept;

  PropShape shape = PropShape::box;
  Vec3d centre = Vec3d::Zero();      ///< Within 1e9 of the origin, on each axis.
  Vec3 half_extents = Vec3::Zero();  ///< Of a box, along x, y and z before it is rotated.
  Rotation rotation = {};            ///< Of a box. It may have any length but 0.
  float radius = 0;                  ///< Of a cylinder or a sphere.
  float half_height = 0;             ///< Of a cylinder.
  /// Up to 1e6 on each axis. A step of a character or a ball sees the prop move on from `centre` at
  /// this velocity. Call `Props::move` afterwards, or leave it in place for a conveyor belt.
  Vec3 velocity = Vec3::Zero();
  MaterialId material = 0;
};

/// Names a prop until it is removed, and no other after that. As default-constructed it names none.
struct PropId {
  /// Less than the most props that the set has held at once, so it can index the game's own array.
  std::uint32_t index = 0;
  std::uint32_t generation = 0;

  explicit operator bool() const noexcept { return generation != 0; }
  bool operator==(const PropId&) const = default;
};

/// Where the world has changed, seen from above: the prop's bounds before and after. For one that
/// was added or removed, the two are the same.
struct PropChange {
  PropId id;
  Extent before;
  Extent after;
};

/// How a shape lies to a prop.
struct PropDistance {
  double distance = 0;          ///< Negative if they overlap: then it is the depth.
  Vec3d point = Vec3d::Zero();  ///< On the prop.
  Vec3 normal = Vec3::Zero();   ///< Unit length, out of the prop.

  static PropDistance missing() noexcept {
    return {no_number, detail::missing<Vec3d>(), detail::missing<Vec3>()};
  }
};

/// Where a sphere that is lowered onto a prop stops.
struct PropRest {
  double height = 0;            ///< Of the sphere's lowest point.
  Vec3d point = Vec3d::Zero();  ///< The contact.
  Vec3 normal = Vec3::Zero();   ///< From the contact to the sphere's centre.

  static PropRest missing() noexcept {
    return {no_number, detail::missing<Vec3d>(), detail::missing<Vec3>()};
  }
};

/// A set of props. Any number of threads may query it at once, or one may change it. A change takes
/// constant time on average, and one that fails changes nothing. Queries never allocate.
class Props {
 public:
  static constexpr std::size_t most_props = std::size_t{1} << 20;

  /// `up` must be that of the terrain that they stand on.
  explicit Props(UpAxis up, const Allocator& allocator = {}) noexcept;
  /// Moving from a set leaves it empty.
  Props(Props&& other) noexcept;
  Props& operator=(Props&& other) noexcept;
  Props(const Props&) = delete;
  Props& operator=(const Props&) = delete;
  ~Props();

  /// A copy in which the same ids name the same props, and which gives out the same ids next.
  Result<Props> clone() const noexcept;

  Result<PropChange> add(const Prop& prop) noexcept;
  Result<PropChange> move(PropId id, const Vec3d& centre) noexcept;
  /// Changes anything about a prop, such as its rotation or its velocity. It keeps its id.
  Result<PropChange> replace(PropId id, const Prop& prop) noexcept;
  Result<PropChange> remove(PropId id) noexcept;

  UpAxis up() const noexcept { return up_; }
  std::size_t size() const noexcept;
  std::size_t memory_bytes() const noexcept;

  /// Null if the id names no prop. The pointer lasts until the set is changed.
  const Prop* find(PropId id) const noexcept;

  // These are `invalid` for an id that names no prop, a NaN, or a negative radius.

  /// The prop's bounds, seen from above.
  Answer<Extent> extent_of(PropId id) const noexcept;

  /// Writes the props whose bounds meet a box, which may be infinite, in the order of their
  /// indices. Returns how many there are: any that `ids` has no room for are only counted.
  Answer<std::size_t> in_box(const Vec3d& min, const Vec3d& max,
                             std::span<PropId> ids) const noexcept;

  Answer<PropDistance> distance_to_point(PropId id, const Vec3d& point) const noexcept;
  /// For an upright capsule as a character has: its lowest point, and its height from there.
  Answer<PropDistance> distance_to_capsule(PropId id, const Vec3d& sole, float radius,
                                           float height) const noexcept;

  /// Lowers a sphere from the sky at (x, y), which are as for `height_at`. `clear` if it passes by.
  Answer<PropRest> rest_on(PropId id, double x, double y, float radius) const noexcept;

  /// The storage, for the library's own use. Null until a prop has been added.
  const detail::PropStore* store() const noexcept { return store_.get(); }

 private:
  UpAxis up_;
  Allocator allocator_;
  std::unique_ptr<detail::PropStore> store_;
};

/// What a character meets besides the terrain.
struct Environment {
  const Props* props = nullptr;
  /// The height of the water's surface, where the character is.
  std::optional<double> water_level = std::nullopt;
};

}  // namespace terrain
