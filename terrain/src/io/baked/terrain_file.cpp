// Reading a .terrain file. Nothing in it is believed until it has been checked.
#include "terrain/terrain_file.hpp"

#include <algorithm>
#include <mutex>
#include <string>
#include <vector>

#include "base/option_names.hpp"
#include "grid/edits/ledger.hpp"
#include "grid/tile_source.hpp"
#include "io/baked/file_checks.hpp"
#include "io/baked/georeference_bytes.hpp"
#include "io/baked/tile_record.hpp"
#include "io/byte_source.hpp"
#include "io/refusal.hpp"
#include "terrain/edits.hpp"
#include "terrain/georeference.hpp"

namespace terrain {
namespace detail {
namespace {

void refuse_map_options(const LoadOptions& options) {
  const std::pair<bool, OptionName> given[] = {
      {options.spacing.has_value(), option::spacing},
      {options.origin.has_value(), option::origin},
      {options.height_scale.has_value(), option::height_scale},
      {options.height_offset.has_value(), option::height_offset},
      {options.height_range.has_value(), option::height_range},
      {options.diagonal.has_value(), option::diagonal},
      {options.up.has_value(), option::up},
      {options.flip_rows, option::flip_rows},
      {options.raw_size.has_value(), option::raw_size},
      {options.raw_type.has_value(), option::raw_type},
      {options.encoding.has_value(), option::encoding},
      {options.channel.has_value(), option::channel},
      {options.nodata.has_value(), option::nodata},
      {options.preset.has_value(), option::preset},
      {options.crs.has_value(), option::crs},
      {options.metric, option::metric},
      {!options.holes.empty(), option::holes},
      {!options.materials.empty(), option::materials},
  };
  for (const auto& [is_given, name] : given) {
    if (is_given) {
      refuse_option("a .terrain file keeps the map options that it was baked with; leave out ",
                    name, ", or bake the original map with it");
    }
  }
}

Answer<HeightRange> range_or_hole(HeightRange range) {
  return range.lowest <= range.highest ? Answer<HeightRange>(range) : Status::hole;
}

}  // namespace
}  // namespace detail

struct TerrainFile::State {
  template <class... SourceArguments>
  State(std::string_view shown_name, const LoadOptions& options, const SourceArguments&... where)
      : name(shown_name),
        allocator(options.allocator),
        max_samples(options.max_samples),
        stores_floats(options.store_floats),
        source(where...),
        header(detail::read_header(source)),
        layout(detail::layout_in(header)),
        info(detail::info_in(header)) {
    detail::refuse_map_options(options);
    tiles = checked_tiles();
    coding = detail::SampleCoding(layout, header.sample_type);
    check_entries(read_index());
  }

  /// Checks the layout, as far as it has been read.
  GridRect checked_tiles() const {
    const Result<TileIndex> counts =
        detail::count_tiles(layout, header.sample_type, header.tile_cells);
    if (!counts) {
      detail::refuse_damaged(counts.error().message);
    }
    return {0, 0, counts->column, counts->row};
  }

  GridRect samples_in(std::int32_t column, std::int32_t row) const {
    const std::int32_t width = header.tile_cells;
    return detail::intersection({column * width, row * width, width + 1, width + 1},
                                detail::all_samples(layout));
  }

  const detail::IndexEntry& entry_of(std::int32_t column, std::int32_t row) const {
    return detail::rows_of(index.data(), tiles)[row][column];
  }

  /// Reads the georeference too, and returns where the records start.
  std::uint64_t read_index() {
    const std::uint64_t end = sizeof header + detail::area_of(tiles) * sizeof(detail::IndexEntry);
    source.require(end);
    index.resize(static_cast<std::size_t>(detail::area_of(tiles)));
    source.read(sizeof header, std::as_writable_bytes(std::span(index)));

    const std::uint64_t start = header.prefix.version == 1 ? end : index.front().offset;
    if (start < end || start > header.file_bytes || start - end > detail::longest_georeference) {
      detail::refuse_damaged("the index entry of tile (0,0) makes no sense");
    }
    std::vector<std::byte> place(static_cast<std::size_t>(start - end));
    if (!place.empty()) {
      source.read(end, place);
    }
    if (detail::checksum_of(std::as_bytes(std::span(index)), place) != header.index_checksum) {
      detail::refuse_damaged("its index does not match its checksum");
    }
    layout.georeference = detail::georeference_in(header, place);
    checked_tiles();
    return start;
  }

  /// A compressed record ends where the next one starts.
  std::uint64_t stored_bytes(const detail::IndexEntry& entry,
                             const detail::RecordPlan& plan) const {
    if (!entry.has(detail::IndexEntry::compressed)) {
      return plan.bytes;
    }
    return (&entry == &index.back() ? header.file_bytes : (&entry)[1].offset) - entry.offset;
  }

  void check_entries(std::uint64_t start) {
    const std::uint32_t version = header.prefix.version;
    std::uint64_t total = start;
    detail::for_each_in(tiles, [&](std::int32_t column, std::int32_t row) {
      const detail::IndexEntry& entry = entry_of(column, row);
      const detail::RecordPlan plan(entry, samples_in(column, row), coding.type);
      const std::uint64_t bytes = stored_bytes(entry, plan);
      const bool is_in_place = version == 1 ? entry.offset >= start : entry.offset == total;
      if (!detail::is_sound(entry, coding, version) || !is_in_place ||
          entry.offset > header.file_bytes || bytes > header.file_bytes - entry.offset ||
          bytes > plan.bytes || bytes < plan.bytes / detail::greatest_expansion) {
        detail::refuse_damaged("the index entry of tile ", detail::text_of(column, row),
                               " makes no sense");
      }
      total += bytes;
      range = detail::widest_of(range, entry.range);
    });
    if (total != header.file_bytes) {
      detail::refuse_damaged("its tiles do not add up to its size");
    }
  }

  /// The file's size is no limit to what a compressed record asks for, so `max_samples` is.
  void check_expansion(std::uint64_t bytes) const {
    constexpr std::uint64_t always_allowed = 1 << 28;  // A default tile with every layer fits.
    if (bytes > always_allowed && bytes / sizeof(float) > max_samples) {
      detail::refuse(ErrorCode::too_large, "a compressed tile holds ", bytes, " bytes, more than ",
                     max_samples, " samples would; raise the limit with ",
                     detail::option::max_samples);
    }
  }

  /// Checks a tile's record, and expands it into as many bytes as its plan has.
  void read_record(std::int32_t column, std::int32_t row, const detail::RecordPlan& plan,
                   std::byte* into) {
    const detail::IndexEntry& entry = entry_of(column, row);
    const bool is_compressed = entry.has(detail::IndexEntry::compressed);
    const auto size = static_cast<std::size_t>(stored_bytes(entry, plan));
    packed.resize(is_compressed ? size : 0);
    const std::span<std::byte> stored(is_compressed ? packed.data() : into, size);
    source.read(entry.offset, stored);
    if (detail::checksum_of(stored) != entry.checksum) {
      detail::refuse_damaged("tile ", detail::text_of(column, row), " does not match its checksum");
    }
    if (is_compressed &&
        !expand_record(stored, entry, samples_in(column, row), coding.type, unpacker, into)) {
      detail::refuse_damaged("tile ", detail::text_of(column, row), " cannot be decompressed");
    }
  }

  /// Copies what a tile of the file shares with `tile`, which holds the world's `samples`.
  void read_into(detail::Tile& tile, const GridRect& samples, std::int32_t column,
                 std::int32_t row) {
    const detail::IndexEntry& entry = entry_of(column, row);
    const GridRect own = samples_in(column, row);
    const detail::RecordPlan plan(entry, own, coding.type);
    if (entry.has(detail::IndexEntry::compressed)) {
      check_expansion(plan.bytes);
    }
    if (own == samples && entry.has_samples_alone()) {
      read_record(column, row, plan, tile.unfilled_samples());
      tile.fill_in_place();
      return;
    }
    if (std::exchange(fetched, nullptr) != &entry) {
      if (plan.bytes > record.bytes.max_size()) {
        throw std::bad_alloc();
      }
      record.entry = entry;
      record.bytes.resize(static_cast<std::size_t>(plan.bytes));
      read_record(column, row, plan, record.bytes.data());
    }
    fetched = &entry;
    decode_record(record, own, coding, tile, samples);
  }

  void check_rectangle(const GridRect& samples) const {
    if (!detail::contains(detail::all_samples(layout), samples) || samples.columns < 2 ||
        samples.rows < 2) {
      detail::refuse_option("cannot read ", samples.columns, "x", samples.rows, " samples from ",
                            detail::text_of(samples.column, samples.row), " of ", layout.columns,
                            "x", layout.rows, "; it takes at least 2x2, all within the world");
    }
    const detail::DiagonalPattern diagonals(layout.diagonal);
    if (diagonals.anti_bit(samples.column, samples.row) != diagonals.all) {
      detail::refuse_option("its diagonals alternate, so start reading at an even column and row");
    }
    if (detail::area_of(samples) > max_samples) {
      detail::refuse(ErrorCode::too_large, samples.columns, "x", samples.rows,
                     " samples are too many to read at once: the limit is ", max_samples,
                     "; stream the tiles, or raise it with ", detail::option::max_samples);
    }
  }

  Terrain read(const GridRect& samples) {
    check_rectangle(samples);
    const Layout part = detail::layout_of(layout, samples);
    detail::value_or_refuse(detail::check_untiled(part));
    auto tile = std::make_unique<detail::Tile>(part.columns, part.rows, coding, allocator);

    const int shift = std::countr_zero(static_cast<std::uint32_t>(header.tile_cells));
    const std::lock_guard lock(mutex);
    detail::for_each_in(
        detail::squares_over(detail::cells_within(samples), shift),
        [&](std::int32_t column, std::int32_t row) { read_into(*tile, samples, column, row); });
    Result<Terrain> terrain = untiled_terrain(part, coding.type, std::move(tile));
    if (!terrain) {
      detail::refuse_damaged("it has a height that is infinite or more than 1e9 from zero");
    }
    restore_rounding(*terrain);
    return std::move(*terrain);
  }

  /// Edits must round as they would have on the terrain that was saved.
  void restore_rounding(Terrain& terrain) const {
    terrain.grid().ledger().prefers_steps |= (header.flags & detail::FileHeader::was_16_bits) != 0;
  }

  std::string name;
  Allocator allocator;
  std::uint64_t max_samples;
  bool stores_floats;
  detail::ByteSource source;
  detail::FileHeader header;
  Layout layout;
  MapInfo info;
  detail::SampleCoding coding;
  GridRect tiles;
  std::vector<detail::IndexEntry> index;
  HeightRange range = detail::no_range;

  std::mutex mutex;  ///< Guards `source` and what follows.
  detail::Buffer<std::byte> packed;
  detail::Unpacker unpacker;
  detail::TileRecord record;
  const detail::IndexEntry* fetched = nullptr;
};

Result<TerrainFile> TerrainFile::open(const std::filesystem::path& path,
                                      const LoadOptions& options) noexcept {
  return detail::reporting_path(path, [&](const std::string& name) -> Result<TerrainFile> {
    constexpr std::uint64_t longest_pipe = std::uint64_t{1} << 30;
    return TerrainFile(std::make_shared<State>(name, options, path, longest_pipe));
  });
}

Result<TerrainFile> TerrainFile::open(std::span<const std::byte> bytes, const LoadOptions& options,
                                      std::string_view name) noexcept {
  return detail::reporting(name, [&]() -> Result<TerrainFile> {
    return TerrainFile(std::make_shared<State>(name, options, bytes, name));
  });
}

TerrainFile::TerrainFile(std::shared_ptr<State> state) noexcept : state_(std::move(state)) {}

const Layout& TerrainFile::layout() const noexcept { return state_->layout; }
SampleType TerrainFile::sample_type() const noexcept { return state_->header.sample_type; }
std::int32_t TerrainFile::tile_cells() const noexcept { return state_->header.tile_cells; }
const MapInfo& TerrainFile::info() const noexcept { return state_->info; }
std::uint64_t TerrainFile::voids() const noexcept { return state_->header.voids; }

Answer<HeightRange> TerrainFile::height_range() const noexcept {
  return detail::range_or_hole(state_->range);
}

Answer<HeightRange> TerrainFile::height_range(TileIndex index) const noexcept {
  if (!detail::contains(state_->tiles, {index.column, index.row, 1, 1})) {
    return Status::outside;
  }
  return detail::range_or_hole(state_->entry_of(index.column, index.row).range);
}

Result<Terrain> TerrainFile::empty_world() const noexcept {
  return detail::reporting(state_->name, [&]() -> Result<Terrain> {
    Terrain world = detail::value_or_refuse(
        Terrain::tiled(layout(), sample_type(), tile_cells(), state_->allocator));
    detail::value_or_refuse(world.set_source(tile_source()));
    state_->restore_rounding(world);
    if (state_->stores_floats) {
      detail::value_or_refuse(store_floats(world));
    }
    std::vector<HeightRange> ranges(state_->index.size());
    std::ranges::transform(state_->index, ranges.begin(), &detail::IndexEntry::range);
    world.grid().expect_ranges(std::move(ranges));

    std::vector<TileIndex> voids;
    detail::for_each_in(state_->tiles, [&](std::int32_t column, std::int32_t row) {
      if (state_->entry_of(column, row).is_blank()) {
        voids.push_back({column, row});
        world.grid().ledger().is_replaceable[world.grid().slot_of(voids.back())] = true;
      }
    });
    world.grid().attach_voids(voids);
    return world;
  });
}

Result<Terrain> TerrainFile::read_tile(TileIndex index) const noexcept {
  return detail::reporting(state_->name, [&]() -> Result<Terrain> {
    if (!detail::contains(state_->tiles, {index.column, index.row, 1, 1})) {
      detail::refuse_option("it has no ", detail::text_of(index));
    }
    return state_->read(state_->samples_in(index.column, index.row));
  });
}

TileSource TerrainFile::tile_source() const {
  return detail::FileSource{[file = *this](TileIndex index) { return file.read_tile(index); },
                            state_.get()};
}

Result<Terrain> TerrainFile::read(const GridRect& samples) const noexcept {
  return detail::reporting(state_->name,
                           [&]() -> Result<Terrain> { return state_->read(samples); });
}

bool is_terrain_file(std::span<const std::byte> bytes, std::string_view name) noexcept {
  constexpr std::string_view extension = ".terrain";
  const std::string_view start(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  const std::string_view end = name.substr(name.size() - std::min(name.size(), extension.size()));
  return start.starts_with(detail::terrain_signature) || detail::lower_case(end) == extension;
}

bool is_terrain_file(const std::filesystem::path& path) noexcept {
  try {
    // Looking into a pipe would use up its first bytes.
    const std::string start =
        is_regular_file(path) ? detail::ByteSource(path, 0).head(detail::terrain_signature.size())
                              : "";
    return is_terrain_file(std::as_bytes(std::span(start)), detail::path_text(path));
  } catch (const std::exception&) {
    return false;  // Whoever opens it next will say why it cannot be read.
  }
}

}  // namespace terrain
