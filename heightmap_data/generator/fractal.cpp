// A sum of octaves of value noise, each as high as it is wide, so that all add the same slope.
#include "generator/fractal.hpp"

#include <algorithm>
#include <span>

#include "generator/random.hpp"

namespace terrain::generator {
namespace {

constexpr int octave_count = 9;  // Wavelengths from 2 to 512 cells.
constexpr float amplitude_per_wavelength = 0.158F;
constexpr float steps_per_metre = 128;
constexpr float sample_at_height_zero = 32768;

/// Produces one octave row by row. It keeps the two lattice rows around the current row,
/// interpolated along x, which leaves one vectorisable blend for each sample.
class Octave {
 public:
  Octave(int wavelength_bits, std::uint64_t key, const GridRect& rectangle)
      : bits_(wavelength_bits),
        key_(key),
        // Shifted lattices keep the octaves' level spots from lining up.
        first_x_(rectangle.column + static_cast<std::int32_t>(key & 1023)),
        y_(rectangle.row + static_cast<std::int32_t>((key >> 10) & 1023)),
        near_(rectangle.columns),
        far_(rectangle.columns) {
    interpolate_lattice_row(y_ >> bits_, near_);
    interpolate_lattice_row((y_ >> bits_) + 1, far_);
  }

  void add_next_row(std::span<float> sums) {
    const float weight = weight_at(y_);
    for (std::size_t i = 0; i < sums.size(); ++i) {
      sums[i] += near_[i] + weight * (far_[i] - near_[i]);
    }
    if (phase_of(++y_) == 0) {
      near_.swap(far_);
      interpolate_lattice_row((y_ >> bits_) + 1, far_);
    }
  }

 private:
  std::int32_t phase_of(std::int32_t coordinate) const { return coordinate & ((1 << bits_) - 1); }

  float weight_at(std::int32_t coordinate) const {
    const float t = static_cast<float>(phase_of(coordinate)) * inverse_wavelength_;
    return t * t * (3 - 2 * t);
  }

  float lattice_value(std::int32_t x, std::int32_t y) const {
    const auto signed_bits = static_cast<std::int32_t>(lattice_bits(key_, x, y));
    return static_cast<float>(signed_bits) * 0x1p-31F * amplitude_;
  }

  void interpolate_lattice_row(std::int32_t lattice_y, std::span<float> values) const {
    std::int32_t x = first_x_;
    float left = lattice_value(x >> bits_, lattice_y);
    float right = lattice_value((x >> bits_) + 1, lattice_y);
    for (float& value : values) {
      value = left + weight_at(x) * (right - left);
      if (phase_of(++x) == 0) {
        left = right;
        right = lattice_value((x >> bits_) + 1, lattice_y);
      }
    }
  }

  int bits_;
  float inverse_wavelength_ = 1 / static_cast<float>(1 << bits_);
  float amplitude_ = amplitude_per_wavelength * steps_per_metre / inverse_wavelength_;
  std::uint64_t key_;
  std::int32_t first_x_;
  std::int32_t y_;
  std::vector<float> near_;
  std::vector<float> far_;
};

}  // namespace

Heightmap fractal(std::int32_t columns, std::int32_t rows, std::uint64_t seed) {
  return {fractal_layout(columns, rows), fractal_samples({0, 0, columns, rows}, seed)};
}

Layout fractal_layout(std::int32_t columns, std::int32_t rows) {
  return {.columns = columns,
          .rows = rows,
          .height_scale = 1 / steps_per_metre,
          .height_offset = -sample_at_height_zero / steps_per_metre};
}

std::vector<std::uint16_t> fractal_samples(const GridRect& rectangle, std::uint64_t seed) {
  Random keys(seed);
  std::vector<Octave> octaves;
  for (int bits = 1; bits <= octave_count; ++bits) {
    octaves.emplace_back(bits, keys.bits(), rectangle);
  }

  std::vector<std::uint16_t> samples(static_cast<std::size_t>(rectangle.columns) * rectangle.rows);
  std::vector<float> sums(rectangle.columns);
  for (auto next = samples.begin(); next != samples.end();) {
    std::fill(sums.begin(), sums.end(), sample_at_height_zero);
    for (Octave& octave : octaves) {
      octave.add_next_row(sums);
    }
    next = std::transform(sums.begin(), sums.end(), next,
                          [](float sum) { return static_cast<std::uint16_t>(sum); });
  }
  return samples;
}

}  // namespace terrain::generator
