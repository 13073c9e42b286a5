// Writes the inputs of the tool's benchmark to standard output:
//   tool_bench_inputs map          a fractal map of 4097² samples, as RAW; its scale goes to stderr
//   tool_bench_inputs KIND ROWS    random rows over it, for sample, ground or cast
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "generator/fractal.hpp"
#include "generator/random.hpp"

namespace {

constexpr std::int32_t side = 4097;

void write_rows(const terrain::generator::Heightmap& map, std::string_view kind, long rows) {
  terrain::generator::Random random(1);
  for (long row = 0; row < rows; ++row) {
    const double x = random.uniform(0, side - 1);
    const double y = random.uniform(0, side - 1);
    const std::uint16_t sample = map.samples[static_cast<int>(y) * side + static_cast<int>(x)];
    const double ground = map.layout.height_offset + map.layout.height_scale * sample;
    if (kind == "sample") {
      std::printf("%.3f %.3f\n", x, y);
    } else if (kind == "ground") {
      std::printf("%.3f %.3f %.3f\n", x, y, ground + 1);
    } else {
      const double dx = random.uniform(-30, 30);
      const double dy = random.uniform(-30, 30);
      std::printf("%.3f %.3f %.3f %.3f %.3f -200\n", x, y, ground + 100, dx, dy);
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  const terrain::generator::Heightmap map = terrain::generator::fractal(side, side);
  if (argc == 3) {
    write_rows(map, argv[1], std::strtol(argv[2], nullptr, 10));
  } else {
    std::fwrite(map.samples.data(), sizeof map.samples[0], map.samples.size(), stdout);
    std::fprintf(stderr, "%.17g %.17g\n", map.layout.height_scale, map.layout.height_offset);
  }
  return std::fflush(stdout) == 0 ? 0 : 1;
}
