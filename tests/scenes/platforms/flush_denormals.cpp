// Before `main`, makes the processor treat denormal numbers as zero, as many game engines do.
#include <bit>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <limits>

#if defined(__x86_64__)
#include <pmmintrin.h>
#endif

namespace {

bool flush_denormals() {
#if defined(__x86_64__)
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
  _MM_SET_DENORMALS_ZERO_MODE(_MM_DENORMALS_ZERO_ON);
#elif defined(__aarch64__)
  constexpr std::uint64_t flush_to_zero = 1 << 24;
  asm volatile("msr fpcr, %0" : : "r"(flush_to_zero));
#endif
  const volatile float smallest = std::numeric_limits<float>::min();
  if (std::bit_cast<std::uint32_t>(smallest / 2) != 0) {
    std::fputs("This processor still computes denormals.\n", stderr);
    std::exit(EXIT_FAILURE);
  }
  return true;
}

[[maybe_unused]] const bool flushing = flush_denormals();

}  // namespace
