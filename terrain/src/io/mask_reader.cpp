#include "io/mask_reader.hpp"

#include <algorithm>
#include <string>

#include "base/option_names.hpp"
#include "grid/grid.hpp"
#include "io/open_map.hpp"
#include "io/refusal.hpp"

namespace terrain {
namespace detail {
namespace {

/// The reader's messages are worded for a heightmap, whose options are not a mask's.
template <class T>
T mask_or_refuse(Result<T> result, OptionName channel) {
  if (result) {
    return std::move(*result);
  }
  const Error& error = result.error();
  const auto mention_of = [&](OptionName wanted) {
    return std::ranges::find(error.options, wanted.name, &OptionMention::name);
  };
  if (mention_of(option::encoding) != error.options.end()) {
    refuse_in(error.message.substr(0, error.message.find(": ")), error.code,
              "a mask must be grey; for a coloured one give ", with_value(channel));
  }
  if (const auto found = mention_of(option::channel); found != error.options.end()) {
    channel.asks_value = found->asks_value;
    throw NamedRefusal(error_of(error.code, error.message.substr(0, found->offset), channel,
                                error.message.substr(found->offset + found->length)));
  }
  throw NamedRefusal(error);
}

template <class... Parts>
[[noreturn]] void refuse_mask(const MapHeader& file, const Parts&... parts) {
  refuse_in(file.name.empty() ? "mask in memory" : file.name, ErrorCode::bad_data, parts...);
}

}  // namespace

Result<SourcePointer> MaskReader::open(const std::filesystem::path& path,
                                       const LoadOptions& options) {
  return reporting_path(path, [&](const std::string& /*name*/) -> Result<SourcePointer> {
    return open_map({&path, 1}, {.map = options}, nullptr, FileRole::mask);
  });
}

Result<SourcePointer> MaskReader::open(Bytes bytes, const LoadOptions& options) {
  return reporting(
      "", [&]() -> Result<SourcePointer> { return open_map(bytes, "", options, FileRole::mask); });
}

MaskReader::MaskReader(Result<SourcePointer> file, MaskKind kind, const Layout& world,
                       bool row_zero_on_top, OptionName channel)
    : file_(mask_or_refuse(std::move(file), channel)),
      channel_(channel),
      kind_(kind),
      diagonal_(world.diagonal),
      reversed_(file_->header.info.row_zero_on_top != row_zero_on_top) {
  if (file_->header.info.format == MapFormat::jpeg) {
    refuse_mask(file_->header, "JPEG compression blurs the values of a mask; save it as a PNG");
  }
  const GridRect size = all_samples(file_->header.layout);
  const GridRect cells = cells_within(all_samples(world));
  if (size == all_samples(world)) {
    pixels_ = Pixels::per_sample;
  } else if (kind == MaskKind::holes && size.columns == std::int64_t{2} * cells.columns &&
             size.rows == cells.rows) {
    pixels_ = Pixels::per_triangle;
  } else if (size != cells) {
    refuse_mask(file_->header, "the mask is ", size.columns, "x", size.rows,
                " pixels; it needs one for each cell (", cells.columns, "x", cells.rows,
                ") or each sample (", world.columns, "x", world.rows, ") of the map");
  }
}

std::vector<std::uint8_t> MaskReader::read(const GridRect& pixels) {
  const MapHeader& header = file_->header;
  const Layout& whole = header.layout;
  const std::int32_t first = reversed_ ? whole.rows - pixels.row - pixels.rows : pixels.row;
  if (!band_ || first < band_row_ || first + pixels.rows > band_row_ + band_rows_) {
    band_.reset();
    band_row_ = header.reads_parts ? first : 0;
    band_rows_ = header.reads_parts ? pixels.rows : whole.rows;
    const auto read_band = [&]() -> Result<MapSamples> {
      return file_->read({0, band_row_, whole.columns, band_rows_});
    };
    band_ = mask_or_refuse(reporting(header.name, read_band), channel_);
  }

  std::vector<std::uint8_t> bytes(static_cast<std::size_t>(area_of(pixels)));
  const auto convert = [&](auto values) {
    const auto rows = rows_of(values.data(), all_samples(whole));
    auto next = bytes.begin();
    for_each_in(pixels, [&](std::int32_t column, std::int32_t row) {
      const float pixel = rows[(reversed_ ? whole.rows - 1 - row : row) - band_row_][column];
      const float value = is_nan(pixel) || pixel == whole.nodata ? 0 : pixel;
      if (kind_ == MaskKind::holes) {
        *next++ = value == 0 ? 1 : 0;
      } else if (value >= 0 && value <= 255 && value == static_cast<std::uint8_t>(value)) {
        *next++ = static_cast<std::uint8_t>(value);
      } else {
        refuse_mask(file_->header, "the pixel of cell ", text_of(column, row), " is ", value,
                    ", and materials are whole numbers from 0 to 255; save it with 8 bits");
      }
    });
  };
  std::visit(convert, band_->values);
  return bytes;
}

std::vector<Hole> MaskReader::holes_of(const GridRect& cells) {
  const GridRect halves = {2 * cells.column, cells.row, 2 * cells.columns, cells.rows};
  GridRect area = pixels_ == Pixels::per_triangle ? halves : cells;
  area = pixels_ == Pixels::per_sample ? samples_of(cells) : area;
  const std::vector<std::uint8_t> bytes = read(area);
  const Rows<const std::uint8_t> black = rows_of(bytes.data(), area);

  const DiagonalPattern diagonals(diagonal_);
  const auto is_cut = [&](std::int32_t column, std::int32_t row, int half) -> unsigned {
    if (pixels_ != Pixels::per_sample) {
      return black[row][pixels_ == Pixels::per_cell ? column : 2 * column + half];
    }
    unsigned any_black = 0;
    for (const int corner :
         corners_of(half, diagonals.anti_bit(cells.column + column, cells.row + row))) {
      any_black |= black[row + row_of_corner(corner)][column + column_of_corner(corner)];
    }
    return any_black;
  };
  std::vector<Hole> holes;
  holes.reserve(static_cast<std::size_t>(area_of(cells)));
  for_each_in(relative_to(cells, cells), [&](std::int32_t column, std::int32_t row) {
    holes.push_back(static_cast<Hole>(is_cut(column, row, 0) | is_cut(column, row, 1) << 1U));
  });
  return holes;
}

void MaskReader::apply(Terrain& part, std::int32_t column, std::int32_t row) {
  const GridRect own = part.grid().all_cells();
  const GridRect cells = {column, row, own.columns, own.rows};
  value_or_refuse(kind_ == MaskKind::holes ? set_holes(part, own, holes_of(cells))
                                           : set_materials(part, own, read(cells)));
}

std::vector<MaskReader> open_masks(const LoadOptions& options, const Layout& world) {
  const MaskOptions how = {.channel = options.mask_channel};
  std::vector<MaskReader> masks;
  if (!options.holes.empty()) {
    masks.emplace_back(options.holes, MaskKind::holes, world, how, option::mask_channel);
  }
  if (!options.materials.empty()) {
    masks.emplace_back(options.materials, MaskKind::materials, world, how, option::mask_channel);
  }
  return masks;
}

namespace {

template <class Where>
Result<void> load_mask(Terrain& terrain, const Where& mask, MaskKind kind,
                       const MaskOptions& options) noexcept {
  return reporting("mask", [&]() -> Result<void> {
    MaskReader(mask, kind, terrain.layout(), options, option::channel_of_mask).apply(terrain, 0, 0);
    return {};
  });
}

}  // namespace
}  // namespace detail

Result<void> load_holes(Terrain& terrain, const std::filesystem::path& mask,
                        const MaskOptions& options) noexcept {
  return detail::load_mask(terrain, mask, detail::MaskKind::holes, options);
}

Result<void> load_holes(Terrain& terrain, std::span<const std::byte> mask,
                        const MaskOptions& options) noexcept {
  return detail::load_mask(terrain, mask, detail::MaskKind::holes, options);
}

Result<void> load_materials(Terrain& terrain, const std::filesystem::path& mask,
                            const MaskOptions& options) noexcept {
  return detail::load_mask(terrain, mask, detail::MaskKind::materials, options);
}

Result<void> load_materials(Terrain& terrain, std::span<const std::byte> mask,
                            const MaskOptions& options) noexcept {
  return detail::load_mask(terrain, mask, detail::MaskKind::materials, options);
}

}  // namespace terrain
