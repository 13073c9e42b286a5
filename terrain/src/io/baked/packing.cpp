#include "io/baked/packing.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <type_traits>
#include <vector>

namespace terrain::detail {
namespace {

/// From 0 to 4: the quarters of the slope in the row before that are expected again. All four suit
/// smooth ground, and fewer suit noise.
using Predictor = std::uint8_t;
constexpr Predictor whole_slope = 4;
/// The values themselves are stored, which suits labels and repeated patterns.
constexpr Predictor no_prediction = 5;

constexpr std::size_t most_levels = 1 << 18;

/// Calls `work` with an unsigned integer that is as wide as the type. Floats are packed by their
/// bits, and all arithmetic wraps, so nothing is ever rounded.
template <class Work>
auto with_word(PackedType type, Work&& work) {
  if (type == PackedType::f32) {
    return work(std::uint32_t{});
  }
  return type == PackedType::u8 ? work(std::uint8_t{}) : work(std::uint16_t{});
}

template <class Word>
Word expected_slope(Word slope_before, Predictor quarters) {
  return static_cast<Word>(static_cast<std::make_signed_t<Word>>(slope_before * quarters + 2) >> 2);
}

/// 0, −1, 1, −2 … become 0, 1, 2, 3 …
template <class Word>
Word zigzag(Word error) {
  return static_cast<Word>((error << 1) ^ (0 - (error >> (8 * sizeof(Word) - 1))));
}

template <class Word>
Word from_zigzag(Word code) {
  return static_cast<Word>((code >> 1) ^ (0 - (code & 1)));
}

/// Sorts as the values do.
template <class Word>
Word sort_key(Word word, PackedType type) {
  constexpr Word sign = Word{1} << (8 * sizeof(Word) - 1);
  if (type == PackedType::f32 && word >= sign) {
    return static_cast<Word>(~word);
  }
  return type == PackedType::f32 || type == PackedType::i16 ? static_cast<Word>(word ^ sign) : word;
}

/// The distinct values in rising order, with each value's rank among them in `ranks`. Empty if
/// they are too many to pay for their list.
template <class Word>
std::vector<Word> find_levels(const Word* values, const GridShape& shape, Word* ranks) {
  const std::size_t limit =
      std::min<std::size_t>({shape.count() / 2, most_levels, std::numeric_limits<Word>::max()});
  // Open addressing, which is several times as fast here as std::unordered_map. A slot holds one
  // more than a level's place in the order of discovery.
  std::vector<Word> slots(std::bit_ceil(2 * limit + 2));
  const int shift = 64 - std::countr_zero(slots.size());
  std::vector<Word> found;
  for (std::size_t index = 0; index < shape.count(); ++index) {
    constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    auto slot = static_cast<std::size_t>(values[index] * golden_ratio >> shift);
    while (slots[slot] != 0 && found[slots[slot] - 1] != values[index]) {
      slot = (slot + 1) & (slots.size() - 1);
    }
    if (slots[slot] == 0) {
      if (found.size() == limit) {
        return {};
      }
      found.push_back(values[index]);
      slots[slot] = static_cast<Word>(found.size());
    }
    ranks[index] = static_cast<Word>(slots[slot] - 1);
  }

  const auto key = [&](Word word) { return sort_key(word, shape.type); };
  std::vector<Word> levels = found;
  std::ranges::sort(levels, {}, key);
  for (Word& level : found) {
    level =
        static_cast<Word>(std::ranges::lower_bound(levels, key(level), {}, key) - levels.begin());
  }
  std::transform(ranks, ranks + shape.count(), ranks, [&](Word place) { return found[place]; });
  return levels;
}

/// Each value less the one before it. A row's first follows the first of the row before.
template <class Word>
void find_slopes(const Word* values, const GridShape& shape, std::size_t row, Word* slopes) {
  const std::size_t count = shape.row_values;
  const std::size_t channels = shape.channels;
  const Word* const own = values + row * count;
  for (std::size_t index = 0; index < channels; ++index) {
    slopes[index] = static_cast<Word>(own[index] - (row == 0 ? 0 : (own - count)[index]));
  }
  for (std::size_t index = channels; index < count; ++index) {
    slopes[index] = static_cast<Word>(own[index] - own[index - channels]);
  }
}

/// What is stored for one row. `before` is scratch of the same length.
template <class Word>
void find_codes(const Word* values, const GridShape& shape, std::size_t row, Predictor predictor,
                std::span<Word> codes, std::span<Word> before) {
  if (predictor == no_prediction) {
    std::copy_n(values + row * codes.size(), codes.size(), codes.begin());
    return;
  }
  find_slopes(values, shape, row, codes.data());
  if (row == 0) {
    std::ranges::fill(before, Word{0});
  } else {
    find_slopes(values, shape, row - 1, before.data());
  }
  for (std::size_t index = 0; index < codes.size(); ++index) {
    codes[index] =
        zigzag(static_cast<Word>(codes[index] - expected_slope(before[index], predictor)));
  }
}

template <class Word>
class GridWriter {
 public:
  GridWriter(FrameWriter& frames, Buffer<std::byte>& planes) : frames_(frames), planes_(planes) {}

  struct Choice {
    Predictor predictor = 0;
    double bytes = std::numeric_limits<double>::infinity();  ///< An estimate, for all rows.
  };

  Choice choose(const Word* values, const GridShape& shape) {
    // Bands of rows, so that a trial sees what repeats from one row to the next.
    constexpr std::size_t band_rows = 8;
    constexpr std::size_t trial_values = 1 << 16;
    const std::size_t period = std::max<std::size_t>(shape.count() / trial_values, 1) * band_rows;
    const auto is_tried = [&](std::size_t row) { return row % period < band_rows; };
    Choice best;
    Buffer<std::byte> trial;
    for (Predictor predictor = 0; predictor <= no_prediction; ++predictor) {
      const std::size_t count = split(values, shape, predictor, is_tried);
      trial.clear();
      for (std::size_t place = 0; place < sizeof(Word); ++place) {
        frames_.append(Bytes(planes_).subspan(place * shape.count(), count), Effort::quick, trial);
      }
      const double bytes = static_cast<double>(trial.size()) * static_cast<double>(shape.count()) /
                           static_cast<double>(count);
      best = bytes < best.bytes ? Choice{predictor, bytes} : best;
    }
    return best;
  }

  void append(const Word* values, const GridShape& shape, Predictor predictor,
              Buffer<std::byte>& out) {
    out.push_back(std::byte{predictor});
    const std::size_t count = split(values, shape, predictor, [](std::size_t) { return true; });
    for (std::size_t place = 0; place < sizeof(Word); ++place) {
      append_plane(Bytes(planes_).subspan(place * count, count), out);
    }
  }

 private:
  /// Puts the codes of the wanted rows into `planes_`, and returns how many there are.
  template <class IsWanted>
  std::size_t split(const Word* values, const GridShape& shape, Predictor predictor,
                    IsWanted is_wanted) {
    planes_.resize(shape.count() * sizeof(Word));
    std::vector<Word> codes(shape.row_values);
    std::vector<Word> before(shape.row_values);
    std::size_t count = 0;
    for (std::size_t row = 0; row < shape.rows; ++row) {
      if (!is_wanted(row)) {
        continue;
      }
      find_codes<Word>(values, shape, row, predictor, codes, before);
      for (std::size_t place = 0; place < sizeof(Word); ++place) {
        std::ranges::transform(codes, &planes_[place * shape.count() + count], [=](Word code) {
          return static_cast<std::byte>(code >> (8 * place));
        });
      }
      count += codes.size();
    }
    return count;
  }

  /// A longer search for repeats pays only where they abound. Elsewhere it finds short ones by
  /// chance, which save nothing and are slow to read.
  void append_plane(Bytes plane, Buffer<std::byte>& out) {
    constexpr std::size_t repetitive_ratio = 4;
    const std::size_t start = out.size();
    frames_.append(plane, Effort::quick, out);
    const std::size_t quick = out.size() - start;
    if (quick * repetitive_ratio < plane.size()) {
      frames_.append(plane, Effort::thorough, out);
      if (out.size() - start - quick < quick) {
        const auto first = out.begin() + static_cast<std::ptrdiff_t>(start);
        out.erase(first, first + static_cast<std::ptrdiff_t>(quick));
      } else {
        out.resize(start + quick);
      }
    }
  }

  FrameWriter& frames_;
  Buffer<std::byte>& planes_;
};

template <class Word>
Word code_at(const std::byte* planes, std::size_t plane_bytes, std::size_t index) {
  Word code = 0;
  for (std::size_t place = 0; place < sizeof(Word); ++place) {
    code |= static_cast<Word>(std::to_integer<Word>(planes[place * plane_bytes + index])
                              << (8 * place));
  }
  return code;
}

/// The running sum of `count` slopes that lie `step` apart.
template <class Word>
void add_up(Word sum, const Word* slopes, std::size_t count, std::size_t step, Word* values) {
  // In runs that the compiler unrolls, since a turn of the loop costs more than its one addition.
  constexpr std::size_t run = 8;
  std::size_t index = 0;
  for (; step == 1 && index + run <= count; index += run) {
    for (std::size_t place = 0; place < run; ++place) {
      values[index + place] = sum = static_cast<Word>(sum + slopes[index + place]);
    }
  }
  for (; index < count; ++index) {
    values[index * step] = sum = static_cast<Word>(sum + slopes[index * step]);
  }
}

template <class Word>
void undo_prediction(const std::byte* planes, GridShape shape, Predictor predictor, Word* values) {
  const std::size_t count = shape.count();
  if (predictor == no_prediction) {
    for (std::size_t index = 0; index < count; ++index) {
      values[index] = code_at<Word>(planes, count, index);
    }
    return;
  }
  std::vector<Word> row_of_slopes(shape.row_values);
  Word* const slopes = row_of_slopes.data();
  for (std::size_t start = 0; start < count; start += shape.row_values) {
    for (std::size_t index = 0; index < shape.row_values; ++index) {
      slopes[index] = static_cast<Word>(expected_slope(slopes[index], predictor) +
                                        from_zigzag(code_at<Word>(planes, count, start + index)));
    }
    for (std::size_t channel = 0; channel < shape.channels; ++channel) {
      const Word above = start == 0 ? Word{0} : values[start - shape.row_values + channel];
      add_up(above, slopes + channel, shape.row_values / shape.channels, shape.channels,
             values + start + channel);
    }
  }
}

template <class Word>
bool take_grid(Bytes& in, const GridShape& shape, FrameReader& frames, Buffer<std::byte>& planes,
               Word* values) {
  if (in.empty() || byte_at(in, 0) > no_prediction) {
    return false;
  }
  const auto predictor = std::to_integer<Predictor>(in.front());
  in = in.subspan(1);
  planes.clear();
  planes.resize(shape.count() * sizeof(Word));
  for (std::size_t place = 0; place < sizeof(Word); ++place) {
    if (!frames.take(in, std::span(planes).subspan(place * shape.count(), shape.count()))) {
      return false;
    }
  }
  undo_prediction(planes.data(), shape, predictor, values);
  return true;
}

template <class Word>
bool ranks_to_levels(std::span<Word> values, std::span<const Word> levels) {
  for (Word& value : values) {
    if (value >= levels.size()) {
      return false;
    }
    value = levels[value];
  }
  return true;
}

}  // namespace

void Packer::append(const std::byte* values, const GridShape& shape, Buffer<std::byte>& out) {
  with_word(shape.type, [&]<class Word>(Word) {
    GridWriter<Word> writer(frames_, planes_);
    const auto* const words = reinterpret_cast<const Word*>(values);
    const auto direct = writer.choose(words, shape);

    ranks_.resize(shape.count() * sizeof(Word));
    auto* const ranks = reinterpret_cast<Word*>(ranks_.data());
    const std::vector<Word> levels = find_levels(words, shape, ranks);
    const std::size_t start = out.size();
    out.resize(start + sizeof(std::uint32_t), std::byte{0});
    if (!levels.empty()) {
      writer.append(levels.data(), {shape.type, levels.size(), 1}, whole_slope, out);
      const auto ranked = writer.choose(ranks, shape);
      constexpr double worth_the_look_up = 0.98;  // Of the size without levels.
      if (static_cast<double>(out.size() - start) + ranked.bytes <
          worth_the_look_up * direct.bytes) {
        const auto count = static_cast<std::uint32_t>(levels.size());
        std::memcpy(&out[start], &count, sizeof count);
        writer.append(ranks, shape, ranked.predictor, out);
        return;
      }
      out.resize(start + sizeof(std::uint32_t));
    }
    writer.append(words, shape, direct.predictor, out);
  });
}

bool Unpacker::take(Bytes& in, const GridShape& shape, std::byte* values) {
  if (in.size() < sizeof(std::uint32_t)) {
    return false;
  }
  const std::size_t level_count = little_endian<std::uint32_t>(in, 0);
  in = in.subspan(sizeof(std::uint32_t));
  if (level_count > most_levels) {
    return false;
  }
  return with_word(shape.type, [&]<class Word>(Word) {
    auto* const words = reinterpret_cast<Word*>(values);
    if (level_count == 0) {
      return take_grid(in, shape, frames_, planes_, words);
    }
    std::vector<Word> levels(level_count);
    return take_grid(in, {shape.type, level_count, 1}, frames_, planes_, levels.data()) &&
           take_grid(in, shape, frames_, planes_, words) &&
           ranks_to_levels<Word>({words, shape.count()}, levels);
  });
}

}  // namespace terrain::detail
