#include "io/sample_writer.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>

#include "base/option_names.hpp"
#include "io/byte_source.hpp"
#include "io/map_source.hpp"

namespace terrain::detail {
namespace {

constexpr float void_sample = std::numeric_limits<float>::quiet_NaN();

template <class Value>
struct Rgb {
  Value red;
  Value green;
  Value blue;
};

/// How far red, green and blue may differ in a grey image: 2 in 255, for dither and JPEG noise.
double grey_tolerance(const Raster& raster) {
  const ValueType type = raster.pixel.type;
  const int white = raster.highest_value.value_or(value_bytes(type) == 2 ? 65535 : 255);
  return (is_floating(type) ? 1 : white) * 2.0 / 255;
}

template <class Value>
Value grey_level(Rgb<Value> pixel) {
  if constexpr (std::is_unsigned_v<Value> && sizeof(Value) <= 2) {
    return static_cast<Value>((pixel.red + pixel.green + pixel.blue + 1U) / 3);
  } else {
    return pixel.green;
  }
}

/// Copies the green of 8-bit RGB or BGR pixels, and returns whether all are exactly grey.
bool copy_if_grey(const std::byte* pixels, int channels, std::span<std::byte> levels) {
  std::byte differences{};
  for (std::byte& level : levels) {
    const std::byte green = pixels[1];
    differences |= (pixels[0] ^ green) | (pixels[2] ^ green);
    level = green;
    pixels += channels;
  }
  return differences == std::byte{};
}

template <class Value>
[[noreturn]] void refuse_colour(Rgb<Value> pixel) {
  refuse_data("the image is coloured, with pixels such as (", +pixel.red, ", ", +pixel.green, ", ",
              +pixel.blue, "); give ", with_value(option::channel),
              " if one channel holds the heights, or ", with_value(option::encoding),
              " if it is a map tile");
}

/// The fourth byte of a BMP or a TGA is as often padding, and then zero everywhere.
int alpha_of_tile(MapFormat format, const PixelFormat& pixel) {
  return format == MapFormat::bmp || format == MapFormat::tga ? PixelFormat::absent
                                                              : pixel.place[3];
}

float terrain_rgb_height(Rgb<std::uint8_t> pixel) {
  const int decimetres = pixel.red * 65536 + pixel.green * 256 + pixel.blue - 100000;
  return static_cast<float>(decimetres) / 10;
}

float terrarium_height(Rgb<std::uint8_t> pixel) {
  const int steps = (pixel.red - 128) * 65536 + pixel.green * 256 + pixel.blue;
  return static_cast<float>(steps) / 256;
}

float tile_height(Rgb<std::uint8_t> pixel, bool is_terrarium) {
  return is_terrarium ? terrarium_height(pixel) : terrain_rgb_height(pixel);
}

bool is_clear(const std::byte* pixel, int alpha) {
  return alpha != PixelFormat::absent && pixel[alpha] == std::byte{0};
}

/// Voids become NaN. They are compared in the file's own type, which may be finer than a float.
template <class Value>
void store_floats(const SampleRule& rule, const std::byte* values, std::span<float> samples) {
  using Exact = std::conditional_t<std::is_same_v<Value, float>, float, double>;
  constexpr Exact never = std::numeric_limits<Exact>::quiet_NaN();
  // Programs round the largest float, their favourite marker, each to its own number of digits.
  constexpr float enormous = 1e30F;
  const bool marker_is_enormous = std::abs(rule.nodata.value_or(0)) > enormous;
  const Exact marker =
      rule.nodata && !marker_is_enormous ? static_cast<Exact>(*rule.nodata) : never;
  const Exact customary = rule.is_elevation_model ? customary_void : never;
  const Exact beyond = marker_is_enormous ? enormous : never;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const auto value = static_cast<Exact>(unaligned<Value>(values + i * sizeof(Value)));
    // Without short cuts, so that the loop vectorises.
    const int marks =
        int{value == marker} + int{value == customary} + int{std::abs(value) > beyond};
    samples[i] = marks != 0 ? void_sample : static_cast<float>(value);
  }
}

template <class Value, class Sample>
void store_integers(const SampleRule& rule, const std::byte* values, std::span<Sample> samples) {
  // A layout has room for one marker, so the customary one becomes the file's.
  const bool merges = std::is_same_v<Value, std::int16_t> && rule.is_elevation_model;
  const auto from = static_cast<Sample>(customary_void);
  const Sample to = merges && rule.nodata ? static_cast<Sample>(*rule.nodata) : from;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): these bytes are signed numbers.
    const Sample sample = unaligned<Value>(values + i * sizeof(Value));
    samples[i] = sample == from ? to : sample;
  }
}

}  // namespace

SampleWriter::SampleWriter(const Raster& raster, const SampleRule& rule, const GridRect& window)
    : raster_(raster), rule_(rule), expanded_(raster.pixel.expanded()), window_(window) {
  if (rule.high_byte) {
    expanded_.type = ValueType::u8;
  }
}

void SampleWriter::write(Run run, const void* pixels) {
  if (run.row < first_row() || run.row >= end_row()) {
    return;
  }
  const auto* bytes = static_cast<const std::byte*>(pixels);
  if (raster_.pixel.packed_bits != 0) {
    bytes = unpack(run, bytes);
  }
  if (!raster_.pixel.palette.empty()) {
    bytes = look_up(run, bytes);
  } else if (rule_.high_byte) {
    bytes = keep_high_bytes(run, bytes);
  }
  visit_type(expanded_.type, [&]<class Value>(Value) { reduce<Value>(run, bytes); });
}

void SampleWriter::write_voids(Run run) {
  if (run.row < first_row() || run.row >= end_row()) {
    return;
  }
  if (rule_.type == SampleType::f32 || !rule_.nodata) {
    std::fill_n(destination<float>(run), run.count, void_sample);
  } else if (rule_.type == SampleType::i16) {
    std::fill_n(destination<std::int16_t>(run), run.count,
                static_cast<std::int16_t>(*rule_.nodata));
  } else {
    std::fill_n(destination<std::uint16_t>(run), run.count,
                static_cast<std::uint16_t>(*rule_.nodata));
  }
}

MapSamples SampleWriter::finish() && { return std::move(samples_); }

const std::byte* SampleWriter::unpack(Run run, const std::byte* pixels) {
  const int bits = raster_.pixel.packed_bits;
  unpacked_.resize(run.count);
  for (std::size_t i = 0; i < unpacked_.size(); ++i) {
    const std::size_t bit = i * bits;
    unpacked_[i] = (pixels[bit / 8] << (bit % 8)) >> (8 - bits);
  }
  return unpacked_.data();
}

const std::byte* SampleWriter::look_up(Run run, const std::byte* indices) {
  const std::span<const Colour> palette = raster_.pixel.palette;
  expanded_pixels_.resize(run.count * sizeof(Colour));
  std::byte* const colours = expanded_pixels_.data();
  for (std::int32_t i = 0; i < run.count; ++i) {
    const auto index = std::to_integer<std::size_t>(indices[i]);
    if (index >= palette.size()) {
      refuse_data("the file is damaged: a pixel has colour ", index, " of ", palette.size());
    }
    std::memcpy(colours + i * sizeof(Colour), &palette[index], sizeof(Colour));
  }
  return colours;
}

const std::byte* SampleWriter::keep_high_bytes(Run run, const std::byte* pixels) {
  expanded_pixels_.resize(static_cast<std::size_t>(run.count) * expanded_.channels);
  for (std::size_t i = 0; i < expanded_pixels_.size(); ++i) {
    expanded_pixels_[i] = static_cast<std::byte>(unaligned<std::uint16_t>(pixels + 2 * i) >> 8);
  }
  return expanded_pixels_.data();
}

template <class Value>
void SampleWriter::reduce(Run run, const std::byte* pixels) {
  if (expanded_.channels == 1) {
    return store<Value>(run, pixels);
  }
  if (rule_.reduction == Reduction::channel) {
    const std::size_t place = rule_.place * sizeof(Value);
    return store_each<Value>(
        run, pixels, [=](const std::byte* pixel) { return unaligned<Value>(pixel + place); });
  }

  const auto colour = [place = expanded_.place](const std::byte* pixel) {
    return Rgb<Value>{unaligned<Value>(pixel + place[0] * sizeof(Value)),
                      unaligned<Value>(pixel + place[1] * sizeof(Value)),
                      unaligned<Value>(pixel + place[2] * sizeof(Value))};
  };
  if (rule_.reduction == Reduction::grey) {
    if constexpr (sizeof(Value) == 1) {
      values_.resize(run.count);
      if (copy_if_grey(pixels, expanded_.channels, values_)) {
        return store<Value>(run, values_.data());
      }
    }
    const double tolerance = grey_tolerance(raster_);
    return store_each<Value>(run, pixels, [=](const std::byte* pixel) {
      const Rgb<Value> rgb = colour(pixel);
      if (rgb.red == rgb.green && rgb.green == rgb.blue) [[likely]] {
        return rgb.green;
      }
      const double highest = std::max({rgb.red, rgb.green, rgb.blue});
      if (highest - std::min({rgb.red, rgb.green, rgb.blue}) > tolerance) {
        refuse_colour(rgb);
      }
      return grey_level(rgb);
    });
  }
  if constexpr (std::is_same_v<Value, std::uint8_t>) {
    if (rule_.reduction == Reduction::sum) {
      store_each<Value>(run, pixels, [=](const std::byte* pixel) {
        const Rgb<Value> rgb = colour(pixel);
        return static_cast<std::uint16_t>(rgb.red + rgb.green + rgb.blue);
      });
      return;
    }
    const int alpha = alpha_of_tile(raster_.format, expanded_);
    const bool is_terrarium = rule_.reduction == Reduction::terrarium;
    store_each<Value>(run, pixels, [=](const std::byte* pixel) {
      return is_clear(pixel, alpha) ? void_sample : tile_height(colour(pixel), is_terrarium);
    });
  }
}

template <class Value, class Reduce>
void SampleWriter::store_each(Run run, const std::byte* pixels, Reduce reduce_pixel) {
  using Reduced = decltype(reduce_pixel(pixels));
  const std::size_t stride = expanded_.channels * sizeof(Value);
  values_.resize(run.count * sizeof(Reduced));
  std::byte* const values = values_.data();
  for (std::size_t i = 0; i < static_cast<std::size_t>(run.count); ++i) {
    const Reduced value = reduce_pixel(pixels + i * stride);
    std::memcpy(values + i * sizeof value, &value, sizeof value);
  }
  store<Reduced>(run, values);
}

template <class Value>
void SampleWriter::store(Run run, const std::byte* values) {
  const auto count = static_cast<std::size_t>(run.count);
  if constexpr (sizeof(Value) <= 2) {
    using Sample = std::conditional_t<std::is_signed_v<Value>, std::int16_t, std::uint16_t>;
    if (rule_.type != SampleType::f32) {
      return store_integers<Value, Sample>(rule_, values, {destination<Sample>(run), count});
    }
  }
  store_floats<Value>(rule_, values, {destination<float>(run), count});
}

template <class Sample>
Sample* SampleWriter::destination(Run run) {
  const auto columns = static_cast<std::size_t>(window_.columns);
  // Not sooner, so that a reader can first refuse a file too short for what its header claims.
  if (!samples_.storage) {
    samples_ = unset_samples<Sample>(area_of(window_));
  }
  const std::int32_t row = rule_.reversed ? end_row() - 1 - run.row : run.row - first_row();
  return std::get<std::span<Sample>>(samples_.values).data() + row * columns +
         (run.column - window_.column);
}

}  // namespace terrain::detail
