// Arrays that take their memory from a terrain's allocator.
#pragma once

#include <cstddef>
#include <new>
#include <type_traits>
#include <vector>

#include "terrain/allocator.hpp"

namespace terrain::detail {

/// Memory aligned to a cache line. Throws `std::bad_alloc`.
void* allocate(const Allocator& allocator, std::size_t bytes);
void release(const Allocator& allocator, void* memory, std::size_t bytes) noexcept;

/// Adapts an `Allocator` to the standard containers.
template <class T>
struct BufferAllocator {
  using value_type = T;
  using propagate_on_container_move_assignment = std::true_type;

  BufferAllocator(const Allocator& from = {}) : source(from) {}
  template <class Other>
  BufferAllocator(const BufferAllocator<Other>& other) : source(other.source) {}

  T* allocate(std::size_t count) {
    return static_cast<T*>(detail::allocate(source, count * sizeof(T)));
  }
  void deallocate(T* memory, std::size_t count) noexcept {
    release(source, memory, count * sizeof(T));
  }

  /// Leaves plain numbers unset, so that sizing a large array does not touch it.
  template <class Element>
  void construct(Element* place) {
    ::new (static_cast<void*>(place)) Element;
  }

  bool operator==(const BufferAllocator& other) const {
    return source.release == other.source.release && source.context == other.source.context;
  }

  Allocator source;
};

template <class T>
using Buffer = std::vector<T, BufferAllocator<T>>;

template <class Vector>
std::size_t bytes_of(const Vector& vector) {
  return vector.capacity() * sizeof(typename Vector::value_type);
}

}  // namespace terrain::detail
