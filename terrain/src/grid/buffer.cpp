#include "grid/buffer.hpp"

#if defined(__linux__)
#include <sys/mman.h>
#endif

namespace terrain::detail {
namespace {

constexpr std::size_t cache_line = 64;
constexpr std::size_t huge_page = std::size_t{2} << 20;

std::align_val_t system_alignment(std::size_t bytes) {
  return std::align_val_t{bytes >= huge_page ? huge_page : cache_line};
}

}  // namespace

void* allocate(const Allocator& allocator, std::size_t bytes) {
  if (allocator.allocate != nullptr) {
    void* const memory = allocator.allocate(allocator.context, bytes, cache_line);
    if (memory == nullptr) {
      throw std::bad_alloc();
    }
    return memory;
  }
  void* const memory = ::operator new(bytes, system_alignment(bytes));
#if defined(MADV_HUGEPAGE)
  // Scattered queries on a large map spend much of their time on page-table walks.
  if (bytes >= huge_page) {
    madvise(memory, bytes, MADV_HUGEPAGE);
  }
#endif
  return memory;
}

void release(const Allocator& allocator, void* memory, std::size_t bytes) noexcept {
  if (allocator.allocate == nullptr) {
    ::operator delete(memory, system_alignment(bytes));
  } else if (allocator.release != nullptr) {
    allocator.release(allocator.context, memory, bytes, cache_line);
  }
}

}  // namespace terrain::detail
