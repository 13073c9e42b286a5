// What an observer can see of the whole map, or of a part: viewsheds, and fog of war.
// Link `terrain::visibility`.
//
// A sample is visible exactly if `line_of_sight` is clear from the eye to the target over that
// sample, both in doubles. With a curvature, or on a map whose units are not uniform, that is
// `curved_line_of_sight`.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "terrain/grid.hpp"
#include "terrain/strided.hpp"

namespace terrain {

/// The values of a mask, which can be uploaded as a texture. Masks merge by the greater value.
namespace visibility {
inline constexpr std::uint8_t hidden = 0;   ///< Also a void, and a sample beyond the radius.
inline constexpr std::uint8_t unknown = 1;  ///< It depends on a tile that is not attached.
inline constexpr std::uint8_t visible = 255;
}  // namespace visibility

struct Observer {
  double x = 0;
  double y = 0;
  double eye_height = 1.7;  ///< Over the ground. Not negative.
  /// How far it sees, along the level and as `step_length` measures at the observer.
  double radius = HUGE_VAL;  // Under fast-math, Clang leaves `infinity()` undefined.
};

struct ViewOptions {
  double target_height = 0;  ///< Over each sample. Not negative.
  double curvature = 0;      ///< Such as `planet_curvature(layout)`. 0 is a flat world.
  /// The samples that the output holds, row by row. With none, it holds the whole map.
  GridRect window = {};
  /// Adds to what a mask holds, in place of clearing it first.
  bool merge = false;
};

/// Why there is no view. Its text is static, because queries never allocate.
struct ViewError {
  /// `outside`, `hole` or `not_loaded` for the ground at the observer, and otherwise `invalid`.
  Status status = Status::invalid;
  std::string_view message;
};

/// How many samples it found to depend on a tile that is not attached. After an error nothing is
/// written.
using ViewResult = Result<std::size_t, ViewError>;

/// Writes a `visibility` value for each sample of the window.
ViewResult viewshed(const Terrain& terrain, const Observer& observer, std::span<std::uint8_t> mask,
                    const ViewOptions& options = {}) noexcept;

/// What any of the observers sees. It counts those that have no view, which fail alone. `statuses`,
/// if it is not empty, receives each one's.
BatchResult viewsheds(const Terrain& terrain, Strided<const Observer> observers,
                      std::span<std::uint8_t> mask, const ViewOptions& options = {},
                      Strided<Status> statuses = {}) noexcept;

/// For each sample of the window, the least target height from which the line to the eye passes
/// over all the ground: 0 where the ground itself is seen. NaN for a void, beyond the radius, and
/// where a tile is missing. `target_height` and `merge` play no part.
ViewResult least_visible_heights(const Terrain& terrain, const Observer& observer,
                                 std::span<float> heights,
                                 const ViewOptions& options = {}) noexcept;

/// A window that holds the observer's radius, and a sample more. Empty if the observer is invalid.
GridRect samples_in_view(const Terrain& terrain, const Observer& observer) noexcept;

}  // namespace terrain
