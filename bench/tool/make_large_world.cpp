// Writes the inputs of the large world's benchmark to standard output:
//   large_world_inputs SIDE        a fractal map of SIDE² samples, as RAW; its scale goes to stderr
//   large_world_inputs SIDE ROWS   random points over it
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "generator/fractal.hpp"
#include "generator/random.hpp"

int main(int argc, char** argv) {
  namespace generator = terrain::generator;
  const auto side = static_cast<std::int32_t>(argc > 1 ? std::strtol(argv[1], nullptr, 10) : 0);
  if (argc == 3) {
    generator::Random random(1);
    for (long row = std::strtol(argv[2], nullptr, 10); row > 0; --row) {
      const double x = random.uniform(0, side - 1);
      std::printf("%.3f %.3f\n", x, random.uniform(0, side - 1));
    }
  } else {
    constexpr std::int32_t band = 256;
    for (std::int32_t row = 0; row < side; row += band) {
      const auto samples = generator::fractal_samples({0, row, side, std::min(band, side - row)});
      std::fwrite(samples.data(), sizeof samples[0], samples.size(), stdout);
    }
    const terrain::Layout layout = generator::fractal_layout(side, side);
    std::fprintf(stderr, "%.17g %.17g\n", layout.height_scale, layout.height_offset);
  }
  return std::fflush(stdout) == 0 && std::ferror(stdout) == 0 ? 0 : 1;
}
