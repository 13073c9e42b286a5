#include "base/buffer.hpp"

#include <cstdint>

#if defined(__linux__)
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace terrain::detail {
namespace {

constexpr std::size_t cache_line = 64;

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define TERRAIN_EXACT_ALLOCATIONS
#endif
#endif

#if defined(TERRAIN_EXACT_ALLOCATIONS)

// No slack, in which a stray access could go unseen.
void* heap_allocate(std::size_t bytes) {
  return ::operator new (bytes, std::align_val_t{cache_line});
}
void heap_release(void* memory) { ::operator delete (memory, std::align_val_t{cache_line}); }

#else

// Aligned by hand, with the distance in the byte before. glibc's aligned allocation cannot reuse
// a freed block of the same size, so tiles that come and go would make the heap grow and grow.
void* heap_allocate(std::size_t bytes) {
  auto* const block = static_cast<std::uint8_t*>(::operator new(bytes + cache_line));
  const std::size_t distance = cache_line - reinterpret_cast<std::uintptr_t>(block) % cache_line;
  block[distance - 1] = static_cast<std::uint8_t>(distance);
  return block + distance;
}

void heap_release(void* memory) {
  auto* const aligned = static_cast<std::uint8_t*>(memory);
  ::operator delete(aligned - aligned[-1]);
}

#endif

#if defined(MADV_HUGEPAGE)

// Scattered queries on a large map spend much of their time on page-table walks, so large arrays
// start on a huge page. Aligning them on the heap would set aside up to twice their size, which a
// budget of tiles cannot afford.
constexpr std::size_t huge_page = std::size_t{2} << 20;

void* system_allocate(std::size_t bytes) {
  if (bytes < huge_page) {
    return heap_allocate(bytes);
  }
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const std::size_t kept = (bytes + page - 1) / page * page;
  void* const mapped =
      mmap(nullptr, kept + huge_page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) {
    throw std::bad_alloc();
  }
  const std::size_t before = huge_page - reinterpret_cast<std::uintptr_t>(mapped) % huge_page;
  std::byte* const memory = static_cast<std::byte*>(mapped) + before;
  munmap(mapped, before);
  if (before < huge_page) {
    munmap(memory + kept, huge_page - before);
  }
  madvise(memory, kept, MADV_HUGEPAGE);
  return memory;
}

void system_release(void* memory, std::size_t bytes) {
  if (bytes < huge_page) {
    heap_release(memory);
  } else {
    munmap(memory, bytes);
  }
}

#else

void* system_allocate(std::size_t bytes) { return heap_allocate(bytes); }

void system_release(void* memory, std::size_t /*bytes*/) { heap_release(memory); }

#endif

}  // namespace

void* allocate(const Allocator& allocator, std::size_t bytes) {
  if (allocator.allocate != nullptr) {
    void* const memory = allocator.allocate(allocator.context, bytes, cache_line);
    if (memory == nullptr) {
      throw std::bad_alloc();
    }
    return memory;
  }
  return system_allocate(bytes);
}

void release(const Allocator& allocator, void* memory, std::size_t bytes) noexcept {
  if (allocator.allocate == nullptr) {
    system_release(memory, bytes);
  } else if (allocator.release != nullptr) {
    allocator.release(allocator.context, memory, bytes, cache_line);
  }
}

}  // namespace terrain::detail
