#include "peers/plain_code.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "work/runners.hpp"

namespace terrain::bench {
namespace {

constexpr std::size_t lookahead = 64;

/// Holds two neighbouring samples.
template <class Sample>
using Pair = std::conditional_t<sizeof(Sample) == 2, std::uint32_t, std::uint64_t>;

template <class Sample>
std::shared_ptr<Sample> copy_to_huge_pages(const std::vector<Sample>& samples) {
  constexpr std::size_t page = 2 << 20;
  // The spare page lets a point on the far border load past the last row.
  const std::size_t bytes = (samples.size() * sizeof(Sample) / page + 2) * page;
  std::shared_ptr<Sample> copy(static_cast<Sample*>(std::aligned_alloc(page, bytes)), std::free);
#ifdef MADV_HUGEPAGE
  madvise(copy.get(), bytes, MADV_HUGEPAGE);
#endif
  std::copy(samples.begin(), samples.end(), copy.get());
  return copy;
}

}  // namespace

template <class Sample>
Runner hand_written_runner(const Layout& layout, const std::vector<Sample>& samples,
                           const Points<float>& points) {
  const int size = layout.columns;
  const auto last = static_cast<float>(size - 1);
  const auto scale = static_cast<float>(layout.height_scale);
  const auto offset = static_cast<float>(layout.height_offset);
  const auto height = [=, first = samples.data(), xs = points.xs.data(),
                       ys = points.ys.data()](std::size_t i) {
    const float x = xs[i];
    const float y = ys[i];
    if (!(x >= 0 && x < last && y >= 0 && y < last)) {
      return no_answer;
    }
    const int column = static_cast<int>(x);
    const int row = static_cast<int>(y);
    const float u = x - static_cast<float>(column);
    const float v = y - static_cast<float>(row);
    const auto at = [&](int right, int up) -> float {
      return first[(row + up) * size + column + right];
    };
    float sample = at(0, 0);
    if (u > v) {
      sample += u * (at(1, 0) - at(0, 0)) + v * (at(1, 1) - at(1, 0));
    } else {
      sample += v * (at(0, 1) - at(0, 0)) + u * (at(1, 1) - at(0, 1));
    }
    return offset + scale * sample;
  };
  return query_runner(points.xs.size(), points_per_chunk, height);
}

template <class Sample>
Runner bare_loads_runner(const Layout& layout, const std::vector<Sample>& samples,
                         const Points<float>& points) {
  const int size = layout.columns;
  const std::shared_ptr<Sample> copy = copy_to_huge_pages(samples);
  const auto loaded = std::make_shared<std::vector<Pair<Sample>>>(points_per_chunk);
  const auto run = [=, &points](std::size_t first) {
    std::array<int, points_per_chunk + lookahead> cells{};
    for (std::size_t i = 0; i < points_per_chunk; ++i) {
      cells[i] =
          static_cast<int>(points.ys[first + i]) * size + static_cast<int>(points.xs[first + i]);
    }
    const Sample* const near_row = copy.get();
    const Sample* const far_row = near_row + size;
    Pair<Sample>* const results = loaded->data();
    for (std::size_t i = 0; i < points_per_chunk; ++i) {
      __builtin_prefetch(near_row + cells[i + lookahead]);
      __builtin_prefetch(far_row + cells[i + lookahead]);
      Pair<Sample> near = 0;
      Pair<Sample> far = 0;
      std::memcpy(&near, near_row + cells[i], sizeof(Pair<Sample>));
      std::memcpy(&far, far_row + cells[i], sizeof(Pair<Sample>));
      results[i] = near ^ far;
    }
  };
  return {.pool = points.xs.size(), .chunk = points_per_chunk, .run = run};
}

template Runner hand_written_runner(const Layout&, const std::vector<std::uint16_t>&,
                                    const Points<float>&);
template Runner hand_written_runner(const Layout&, const std::vector<float>&, const Points<float>&);
template Runner bare_loads_runner(const Layout&, const std::vector<std::uint16_t>&,
                                  const Points<float>&);
template Runner bare_loads_runner(const Layout&, const std::vector<float>&, const Points<float>&);

}  // namespace terrain::bench
