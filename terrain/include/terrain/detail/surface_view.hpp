// What a query of one point reads of a terrain. Not part of the interface: the library fills it in,
// and its fields change between releases.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace terrain::detail {

/// The little that a query needs of a tile, kept apart so that a table of them stays cached.
struct TileView {
  template <class Stored>
  const Stored* at(std::int32_t column, std::int32_t row) const {
    return reinterpret_cast<const Stored*>(samples) + (std::ptrdiff_t{row} * columns + column);
  }

  const std::byte* samples = nullptr;  ///< Null while the tile is missing, or void.
  std::int32_t columns = 0;
  bool has_holes = false;
  bool is_void = false;  ///< The tile is there and all void, so it needs no storage.
};

/// How a cell is cut into halves.
struct CellCut {
  float anti = 0;                                ///< The diagonal runs along y = |x − anti|.
  std::array<std::uint8_t, 2> leg_columns = {};  ///< Of each half's leg along y: 0 or 1.
};

/// The steps that a map's queries take, as bits of one word. With none, the library answers.
namespace steps {
inline constexpr unsigned locate_in_doubles = 1 << 0;  ///< Every map that has steps has this one.
inline constexpr unsigned locate_in_floats = 1 << 1;   ///< Floats give the same cell and offset.
inline constexpr unsigned find_tile = 1 << 2;
inline constexpr unsigned find_diagonal = 1 << 3;
inline constexpr unsigned read_floats = 1 << 4;
inline constexpr unsigned test_void_code = 1 << 5;
// The commonest maps have code that tests for none of the four above. A plain map has main
// diagonals, and samples that are floats, or unsigned and never void.
inline constexpr unsigned plain_integers = 1 << 6;
inline constexpr unsigned plain_floats = 1 << 7;
inline constexpr unsigned plain_integer_tiles = 1 << 8;
}  // namespace steps

/// A triangle's legs on a plain, untiled map, in samples from its cell's first one.
struct PlainLegs {
  std::array<std::ptrdiff_t, 2> along_x = {};  ///< For each half.
  std::array<std::ptrdiff_t, 2> along_y = {};
  std::ptrdiff_t stride = 0;
};

struct SurfaceView {
  // For x and y.
  alignas(16) std::array<double, 2> origin = {};
  alignas(16) std::array<double, 2> cells_per_unit = {};
  alignas(16) std::array<float, 4> float_cells_per_unit = {};
  std::array<std::uint32_t, 2> cells = {};
  std::array<float, 2> slope_scale = {};  ///< From a difference of samples to a slope.

  unsigned all_steps = 0;
  unsigned height_steps = 0;   ///< `all_steps`, or 0 if the map has holes.
  unsigned surface_steps = 0;  ///< Also 0 if it has materials, or units that are not uniform.
  bool is_z_up = true;
  bool has_true_slopes = true;

  // As in `SampleCoding`.
  float scale = 1;
  float offset = 0;
  std::int32_t bias = 0;
  std::int32_t void_code = -1;

  TileView whole = {};  ///< The one tile of an untiled map.
  PlainLegs plain_legs = {};
  std::array<float, 2> anchor_y = {0, 1};  ///< Of each half. A load is quicker than a conversion.
  std::array<CellCut, 4> cuts = {};  ///< Of the cells (0,0), (1,0), (0,1) and (1,1), which repeat.
  std::uint64_t triangles_in_row = 0;

  const TileView* tiles = nullptr;  ///< Row by row.
  std::size_t tiles_in_row = 0;
  std::size_t tile_mask = 0;
  int tile_shift = 0;
};

}  // namespace terrain::detail
