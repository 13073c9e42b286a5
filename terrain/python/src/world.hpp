// A terrain as Python holds it: with the one lock that guards it, its props and its walkable
// ground.
//
// Nobody waits for that lock while holding the GIL, and nobody takes the GIL while holding that
// lock.
#pragma once

#include <nanobind/nanobind.h>

#include <mutex>
#include <optional>
#include <shared_mutex>
#include <vector>

#include "gil.hpp"
#include "terrain/navigation.hpp"
#include "terrain/streaming.hpp"

namespace terrain::python {

namespace nb = nanobind;

/// Thrown for an error of the library's, with or without the GIL. module.cpp raises it in Python.
struct Refusal {
  Error error;
};

[[noreturn]] void refuse(std::string_view message);

template <class T>
T value_of(Result<T> result) {
  if (!result) {
    throw Refusal{result.error()};
  }
  if constexpr (!std::is_void_v<T>) {
    return *std::move(result);
  }
}

/// The count of misses.
std::size_t value_of(const BatchResult& result);

/// What a query needs of a map's units.
enum class Needs : std::uint8_t { heights, slopes, shapes };

class World {
 public:
  explicit World(Terrain made) : terrain(std::move(made)), placement(terrain.layout()) {}

  /// Refuses a query that the map's units would make wrong, and names the way out.
  void check(Needs needs) const;

  /// Runs `work` without the GIL, beside other readers.
  template <class Work>
  auto read(const Work& work) const {
    return without_gil([&] {
      const auto lock = lock_to_read();
      return work();
    });
  }

  /// Runs `work` without the GIL, and alone.
  template <class Work>
  auto change(const Work& work) {
    return without_gil([&] {
      const auto lock = lock_to_change();
      return work();
    });
  }

  // Walkable ground is repaired within each change, so no query sees it out of date. If a repair
  // runs out of memory, that ground answers `outdated` until the next one.

  void keep_repaired(WalkableGround& ground);
  void forget(WalkableGround& ground);
  void repair(const DirtyRegion& edit);
  void repair(std::span<const TileIndex> tiles);
  void repair(const Props& props, const PropChange& change);

  Terrain terrain;
  /// The layout as it was at first. Edits change only its heights' coding, so the rest needs no
  /// lock.
  const Layout placement;
  std::optional<TileStreamer> streamer;

 private:
  std::shared_lock<std::shared_mutex> lock_to_read() const;
  std::unique_lock<std::shared_mutex> lock_to_change();

  template <class Repair>
  void for_each_ground(const Repair& repair_one);

  mutable std::shared_mutex mutex_;
  /// Everyone passes through it, so that a stream of readers cannot keep a change waiting for ever.
  mutable std::mutex turnstile_;
  std::mutex grounds_mutex_;
  std::vector<WalkableGround*> grounds_;
};

/// Props that stand on a world, and share its lock.
struct PropSet {
  explicit PropSet(World& owner) : world(owner), props(owner.placement.up) {}

  World& world;
  Props props;
  /// The last id of each vacant index, in the order of their removal, which a pickle needs.
  std::vector<PropId> removed;
};

/// Null for none. Props of another world are refused.
const Props* props_on(const World& world, const PropSet* set);

// Each file's part of the module.
void bind_records(nb::module_& module);
void bind_files(nb::module_& module, nb::class_<World>& world);
void bind_edits(nb::module_& module, nb::class_<World>& world);
void bind_bodies(nb::module_& module, nb::class_<World>& world);
void bind_points(nb::class_<World>& world);
void bind_lines(nb::class_<World>& world);
void bind_poses(nb::class_<World>& world);
void bind_navigation(nb::module_& module);

}  // namespace terrain::python
