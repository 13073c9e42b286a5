// Which triangles of a tile have been cut out.
#pragma once

#include <array>
#include <cstdint>

#include "base/buffer.hpp"

namespace terrain::detail {

/// Two bits a cell, one for each half, in pages of 16×16 cells. Pages with no holes share one
/// blank, so a few cave mouths cost almost no memory, and queries elsewhere stay in the cache.
class HoleMask {
 public:
  /// A page is this many cells wide, so that one row of it fills 32 bits.
  static constexpr int page_shift = 4;
  static constexpr std::int32_t page_cells = 1 << page_shift;
  static constexpr std::int32_t page_mask = page_cells - 1;

  HoleMask(std::int32_t cell_columns, std::int32_t cell_rows, const Allocator& allocator)
      : page_numbers_(allocator),
        pages_(allocator),
        page_columns_(pages_for(cell_columns)),
        page_rows_(pages_for(cell_rows)) {}

  /// True until room has been made for a hole. The other readers need it to be false.
  bool unused() const { return page_numbers_.empty(); }

  /// Bit 0 is set if half 0 of the cell is cut out, and bit 1 if half 1 is.
  unsigned halves(std::int32_t column, std::int32_t row) const {
    return (row_of_page_at(column, row) >> (2 * (column & page_mask))) & 3U;
  }

  /// The bits of 16 cells. Pages count along rows, `page_columns` to a row.
  std::uint32_t row_of_page(std::size_t page, std::size_t row) const {
    return pages_[page_numbers_[page]][row];
  }
  std::uint32_t row_of_page_at(std::int32_t column, std::int32_t row) const {
    return row_of_page(page_slot(column, row), row & page_mask);
  }
  std::size_t page_columns() const { return page_columns_; }

  /// The same bits for a run of up to 16 cells in a row, the first cell lowest. Bits past the run
  /// mean nothing.
  std::uint32_t run(std::int32_t column, std::int32_t row, std::int32_t count) const {
    const std::uint64_t first = row_of_page_at(column, row);
    const std::uint64_t last = row_of_page_at(column + count - 1, row);
    return static_cast<std::uint32_t>((first | last << 32U) >> (2 * (column & page_mask)));
  }

  /// Makes room for a hole in this cell. It may throw, and changes no cell.
  void reserve(std::int32_t column, std::int32_t row) {
    if (unused()) {
      pages_.assign(1, Page{});
      page_numbers_.assign(page_columns_ * page_rows_, blank_page);
    }
    std::uint32_t& number = page_numbers_[page_slot(column, row)];
    if (number == blank_page) {
      pages_.push_back(Page{});
      number = static_cast<std::uint32_t>(pages_.size() - 1);
    }
  }

  /// Unless `cut` is 0, the cell must have been reserved.
  void set_halves(std::int32_t column, std::int32_t row, unsigned cut) noexcept {
    if (!unused()) {
      std::uint32_t& bits = pages_[page_numbers_[page_slot(column, row)]][row & page_mask];
      const int shift = 2 * (column & page_mask);
      bits = (bits & ~(3U << shift)) | (cut << shift);
    }
  }

  std::size_t memory_bytes() const { return bytes_of(page_numbers_) + bytes_of(pages_); }

 private:
  using Page = std::array<std::uint32_t, page_cells>;
  static constexpr std::uint32_t blank_page = 0;

  static std::size_t pages_for(std::int32_t cells) {
    return (static_cast<std::size_t>(cells) + page_mask) / page_cells;
  }
  std::size_t page_slot(std::int32_t column, std::int32_t row) const {
    return static_cast<std::size_t>(row >> page_shift) * page_columns_ +
           static_cast<std::size_t>(column >> page_shift);
  }

  Buffer<std::uint32_t> page_numbers_;
  Buffer<Page> pages_;
  std::size_t page_columns_;
  std::size_t page_rows_;
};

}  // namespace terrain::detail
