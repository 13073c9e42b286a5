// A list on the stack that costs nothing until it is filled.
#pragma once

#include <cstddef>
#include <memory>

namespace terrain::detail {

template <class T, std::size_t Capacity>
class ShortList {
 public:
  ShortList() {}  // NOLINT(modernize-use-equals-default): the items stay uninitialised.

  /// A full list replaces its last item.
  void add(const T& item) {
    size_ += size_ < Capacity ? 1 : 0;
    std::construct_at(items_ + size_ - 1, item);
  }
  /// Keeps the first `size` items.
  void shrink_to(std::size_t size) { size_ = size; }

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const T& operator[](std::size_t index) const { return items_[index]; }
  const T* begin() const { return items_; }
  const T* end() const { return items_ + size_; }

 private:
  union {
    T items_[Capacity];
  };
  std::size_t size_ = 0;
};

}  // namespace terrain::detail
