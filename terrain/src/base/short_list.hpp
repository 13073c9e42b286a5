// A list on the stack that costs nothing until it is filled.
#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <memory>

namespace terrain::detail {

template <class T, std::size_t Capacity>
class ShortList {
 public:
  ShortList() {}  // NOLINT(modernize-use-equals-default): the items stay uninitialised.
  ShortList(const ShortList& other) : size_(other.size_) {
    std::uninitialized_copy_n(other.items_, size_, items_);
  }
  ShortList& operator=(const ShortList&) = delete;

  /// The list must not be full.
  void add(const T& item) {
    assert(!is_full());
    std::construct_at(items_ + size_++, item);
  }
  template <class Predicate>
  void remove_if(Predicate is_unwanted) {
    size_ = static_cast<std::size_t>(std::remove_if(items_, items_ + size_, is_unwanted) - items_);
  }
  /// Keeps the first `size` items.
  void shrink_to(std::size_t size) { size_ = size; }

  std::size_t size() const { return size_; }
  bool is_full() const { return size_ == Capacity; }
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
