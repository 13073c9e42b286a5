// Lets a host supply the library's memory.
#pragma once

#include <cstddef>

namespace terrain {

/// The source of a terrain's samples and bounds. As default-constructed, it is the system's.
struct Allocator {
  /// Returns null when there is no memory left.
  void* (*allocate)(void* context, std::size_t bytes, std::size_t alignment) = nullptr;
  void (*release)(void* context, void* memory, std::size_t bytes, std::size_t alignment) = nullptr;
  void* context = nullptr;
};

}  // namespace terrain
