// The one function of Highway's library that we call, for a cross build that has only its headers.
#include <hwy/targets.h>

#include <cstdint>

std::int64_t hwy::SupportedTargets() {
  const bool sse4 = __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("aes");
  const bool avx2 = sse4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
  const bool avx512 = avx2 && __builtin_cpu_supports("avx512vl");
  return HWY_SCALAR | (sse4 ? HWY_SSE4 : 0) | (avx2 ? HWY_AVX2 : 0) | (avx512 ? HWY_AVX3 : 0);
}
