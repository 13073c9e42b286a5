#include "grid/bounds_tree.hpp"

#include <algorithm>

namespace terrain::detail {

HeightRange BoundsNode::range() const {
  // Four independent chains, so that the comparisons overlap.
  std::array<HeightRange, 4> columns{};
  for (std::size_t c = 0; c < 4; ++c) {
    columns[c] = {
        std::min(std::min(lowest[c], lowest[c + 4]), std::min(lowest[c + 8], lowest[c + 12])),
        std::max(std::max(highest[c], highest[c + 4]), std::max(highest[c + 8], highest[c + 12]))};
  }
  HeightRange whole = columns[0];
  for (const HeightRange& column : columns) {
    whole = {std::min(whole.lowest, column.lowest), std::max(whole.highest, column.highest)};
  }
  return whole;
}

int root_level_for(std::int32_t cell_columns, std::int32_t cell_rows) {
  int level = 0;
  while ((std::max(cell_columns, cell_rows) - 1) >> node_shift(level) > 0) {
    ++level;
  }
  return level;
}

BoundsTree::BoundsTree(std::int32_t cell_columns, std::int32_t cell_rows, int first_level,
                       int last_level, const Allocator& allocator)
    : nodes_(allocator), first_level_(first_level), last_level_(last_level) {
  std::array<std::size_t, level_limit> starts{};
  std::size_t count = 0;
  for (int index = first_level; index <= last_level; ++index) {
    const GridRect nodes = squares_over({0, 0, cell_columns, cell_rows}, node_shift(index));
    starts[index] = count;
    levels_[index].columns = static_cast<std::size_t>(nodes.columns);
    count += levels_[index].columns * static_cast<std::size_t>(nodes.rows);
  }
  nodes_.assign(count, void_node);
  for (int index = first_level; index <= last_level; ++index) {
    levels_[index].nodes = nodes_.data() + starts[index];
  }
}

BoundsTree::BoundsTree(const BoundsTree& other)
    : nodes_(other.nodes_),
      levels_(other.levels_),
      first_level_(other.first_level_),
      last_level_(other.last_level_) {
  for (int index = first_level_; index <= last_level_; ++index) {
    levels_[index].nodes = nodes_.data() + (other.levels_[index].nodes - other.nodes_.data());
  }
}

void BoundsTree::propagate(const GridRect& cells) {
  for (int index = first_level_ + 1; index <= last_level_; ++index) {
    const GridRect changed = squares_over(cells, child_shift(index));
    for (std::int32_t row = changed.row; row < changed.row + changed.rows; ++row) {
      for (std::int32_t column = changed.column; column < changed.column + changed.columns;
           ++column) {
        set_child(index, column, row, level(index - 1).at(column, row).range());
      }
    }
  }
}

}  // namespace terrain::detail
