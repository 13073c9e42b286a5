// The lowest and highest ground of nested squares, which lets shape queries skip most of a map.
//
// A node has 4×4 children. At level 0 they are leaves of 4×4 cells, and each level is four times
// as wide as the one below. A node's place follows from its coordinates, so there are no links.
// Bounds cover every sample that is not void, whether or not a hole hides it.
#pragma once

#include <array>
#include <cstdint>

#include "base/buffer.hpp"
#include "grid/rectangles.hpp"
#include "grid/sample_coding.hpp"

namespace terrain::detail {

constexpr int leaf_cells = 4;
constexpr int level_limit = 14;  ///< Enough for 2³⁰ cells a side.

/// The base-2 logarithm of the width, in cells, of a node and of its children.
constexpr int node_shift(int level) { return 4 + 2 * level; }
constexpr int child_shift(int level) { return 2 + 2 * level; }

/// Child (c,r) is at 4r + c. A child with no ground has an empty range, which no query meets.
struct alignas(64) BoundsNode {
  static constexpr BoundsNode filled(float low, float high) {
    BoundsNode node{};
    node.lowest.fill(low);
    node.highest.fill(high);
    return node;
  }

  HeightRange range() const;

  std::array<float, 16> highest;
  std::array<float, 16> lowest;
};

/// Stands in for the nodes of a missing tile, so that every query near it finds out.
inline constexpr BoundsNode unknown_node = BoundsNode::filled(-infinity, infinity);

/// Likewise for a tile that is all void, so that no query looks into it.
inline constexpr BoundsNode void_node = BoundsNode::filled(infinity, -infinity);

struct BoundsLevel {
  BoundsNode& at(std::int32_t column, std::int32_t row) const {
    return nodes[static_cast<std::size_t>(row) * columns + static_cast<std::size_t>(column)];
  }

  BoundsNode* nodes = nullptr;
  std::size_t columns = 0;
};

/// The lowest level at which one node covers this many cells.
int root_level_for(std::int32_t cell_columns, std::int32_t cell_rows);

/// The nodes from one level to another, with no ground in them at first.
class BoundsTree {
 public:
  BoundsTree() = default;
  BoundsTree(std::int32_t cell_columns, std::int32_t cell_rows, int first_level, int last_level,
             const Allocator& allocator);
  BoundsTree(const BoundsTree& other);
  BoundsTree& operator=(const BoundsTree&) = delete;
  BoundsTree(BoundsTree&&) noexcept = default;
  BoundsTree& operator=(BoundsTree&&) noexcept = default;
  ~BoundsTree() = default;

  const BoundsLevel& level(int index) const { return levels_[static_cast<std::size_t>(index)]; }
  std::size_t memory_bytes() const { return bytes_of(nodes_); }

  /// Sets a child, given by its coordinates among all the children of its level.
  void set_child(int index, std::int32_t column, std::int32_t row, HeightRange range) {
    BoundsNode& node = levels_[static_cast<std::size_t>(index)].at(column / 4, row / 4);
    const auto child = static_cast<std::size_t>(row % 4 * 4 + column % 4);
    node.lowest[child] = range.lowest;
    node.highest[child] = range.highest;
  }

  /// Carries a change to the first level, over these cells, up to the last.
  void propagate(const GridRect& cells);

 private:
  Buffer<BoundsNode> nodes_;
  std::array<BoundsLevel, level_limit> levels_{};
  int first_level_ = 0;
  int last_level_ = -1;
};

}  // namespace terrain::detail
