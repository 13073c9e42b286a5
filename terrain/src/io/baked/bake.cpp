#include "terrain/bake.hpp"

#include <algorithm>
#include <optional>

#include "base/option_names.hpp"
#include "io/baked/file_writer.hpp"
#include "io/byte_source.hpp"
#include "io/mask_reader.hpp"
#include "io/open_map.hpp"
#include "io/refusal.hpp"
#include "terrain/terrain_file.hpp"

namespace terrain {
namespace detail {
namespace {

void require_other_file(std::span<const std::filesystem::path> inputs,
                        const std::filesystem::path& output) {
  for (const std::filesystem::path& input : inputs) {
    std::error_code absent;
    if (equivalent(input, output, absent)) {
      refuse_option("the output would replace the input ", path_text(input),
                    "; give it another name");
    }
  }
}

/// A bake that has been planned, whatever its input.
class Baking {
 public:
  Baking(const Layout& layout, SampleType type, std::int32_t tile_cells,
         const std::filesystem::path& output, const BakeOptions& options)
      : options_(options),
        world_(value_or_refuse(Terrain::tiled(layout, type, tile_cells))),
        masks_(open_masks(options.map, layout)),
        writer_(output, world_.grid(), !options.uncompressed) {
    for (const MaskReader& mask : masks_) {
      require_other_file(mask.files(), output);
    }
  }

  void keep_rounding_of(const Grid& saved) { writer_.keep_rounding_of(saved); }

  /// `cut(samples)` gives each tile, or nothing for one that is all void.
  template <class Cut>
  void write_tiles(Cut&& cut) {
    const GridRect tiles = world_.grid().all_tiles();
    double done = 0;
    for_each_in(tiles, [&](std::int32_t column, std::int32_t row) {
      const GridRect samples = world_.tile_samples({column, row});
      if (std::optional<Terrain> tile = cut(samples)) {
        for (MaskReader& mask : masks_) {
          mask.apply(*tile, samples.column, samples.row);
        }
        writer_.add(*tile->grid().tile(0), relative_to(samples, samples));
      } else {
        writer_.add_void();
      }
      if (options_.progress) {
        options_.progress(++done / static_cast<double>(area_of(tiles)));
      }
    });
  }

  BakeReport commit(std::vector<SeamMismatch> seams) {
    return {world_.layout(), 1 << world_.grid().tile_shift(), world_.tile_counts(),
            writer_.commit(), std::move(seams)};
  }

 private:
  const BakeOptions& options_;
  Terrain world_;
  std::vector<MaskReader> masks_;
  FileWriter writer_;
};

BakeReport tile_anew(const std::filesystem::path& map, const std::filesystem::path& output,
                     const BakeOptions& options) {
  LoadOptions reading = options.map;
  reading.holes.clear();
  reading.materials.clear();
  const TerrainFile file = value_or_pass_on(TerrainFile::open(map, reading));
  Baking baking(file.layout(), file.sample_type(), options.tile_cells.value_or(file.tile_cells()),
                output, options);
  const Terrain world = value_or_pass_on(file.empty_world());
  baking.keep_rounding_of(world.grid());
  const bool has_masks = !options.map.holes.empty() || !options.map.materials.empty();
  baking.write_tiles([&](const GridRect& samples) -> std::optional<Terrain> {
    if (!has_masks && world.grid().is_all_void(cells_within(samples))) {
      return std::nullopt;
    }
    return value_or_pass_on(file.read(samples));
  });
  return baking.commit({});
}

/// The memory that tiles of this size need at the least.
std::uint64_t bytes_needed(const MapHeader& map, std::int32_t tile_cells,
                           const BakeOptions& options) {
  const GridRect tile =
      intersection({0, 0, tile_cells + 1, tile_cells + 1}, all_samples(map.layout));
  // A tile is held as floats, as samples, as a terrain and as a record. Compressing it adds
  // its ranks, its planes and their frames.
  const std::uint64_t copies = options.uncompressed ? 4 : 7;
  return bytes_in({0, 0, map.block_columns, tile.rows}, map.type) +
         bytes_in(tile, SampleType::f32) + copies * bytes_in(tile, map.type);
}

std::int32_t choose_tile_cells(const MapHeader& map, const BakeOptions& options) {
  // Smaller tiles would save little, and cost every query.
  constexpr std::int32_t smallest_choice = 64;
  std::int32_t cells = options.tile_cells.value_or(default_tile_cells);
  value_or_refuse(count_tiles(map.layout, map.type, cells));
  while (bytes_needed(map, cells, options) > options.memory_budget) {
    if (options.tile_cells || cells == smallest_choice) {
      refuse_option("baking tiles of ", cells, " cells needs ",
                    (bytes_needed(map, cells, options) >> 20) + 1, " MiB; give more ",
                    option::memory, " or a smaller ", option::tile);
    }
    cells /= 2;
  }
  return cells;
}

void check_tolerance(const std::vector<SeamMismatch>& seams, double tolerance) {
  if (seams.empty() || seams.front().greatest_gap <= tolerance) {
    return;
  }
  constexpr std::size_t most_shown = 20;
  std::string list;
  for (std::size_t index = 0; index < std::min(seams.size(), most_shown); ++index) {
    list += "\n  " + describe(seams[index]);
  }
  refuse_data("nothing was written, because ", seams.size(),
              seams.size() == 1 ? " seam disagrees" : " seams disagree",
              seams.size() > most_shown ? ", the worst of them:" : ":", list, "\nGive ",
              with_value(option::seam_tolerance),
              " to keep the earlier map's heights where they differ by no ",
              "more. For maps placed by name, check ", option::edges, " and ", option::flip_name_y,
              ".");
}

BakeReport bake_maps(std::span<const std::filesystem::path> maps,
                     const std::filesystem::path& output, BakeOptions options) {
  // The rest is for the decoders, and for the tile in hand.
  options.map.cache_bytes = options.memory_budget / 4;
  SeamLog log;
  const SourcePointer map = open_map(maps, options, &log);
  const MapHeader& header = map->header;
  require_other_file(header.files, output);
  if (!header.info.has_vertical_scale) {
    refuse_in(header.name, ErrorCode::invalid_argument, "baking needs true heights, and this ",
              "file has no vertical scale; give ", with_value(option::height_range), " or ",
              with_value(option::height_scale));
  }
  Baking baking(header.layout, header.type, choose_tile_cells(header, options), output, options);
  baking.write_tiles([&](const GridRect& samples) {
    return map->covers(samples) ? std::optional(read_terrain(*map, samples)) : std::nullopt;
  });

  std::vector<SeamMismatch> seams;
  seams.reserve(log.size());
  for (const auto& entry : log) {
    seams.push_back(entry.second);
  }
  std::ranges::stable_sort(seams, std::greater(), &SeamMismatch::greatest_gap);
  check_tolerance(seams, options.seam_tolerance);
  return baking.commit(std::move(seams));
}

void check_request(std::span<const std::filesystem::path> maps, const std::filesystem::path& output,
                   const BakeOptions& options) {
  if (maps.empty()) {
    refuse_option("there is no map to bake");
  }
  if (!(options.seam_tolerance >= 0)) {
    refuse_option(option::seam_tolerance, " is ", options.seam_tolerance, "; it must be 0 or more");
  }
  std::vector<std::filesystem::path> inputs(maps.begin(), maps.end());
  inputs.insert(inputs.end(), {options.map.holes, options.map.materials});
  require_other_file(inputs, output);
}

}  // namespace
}  // namespace detail

std::string describe(const SeamMismatch& seam) {
  return detail::joined(seam.kept, " and ", seam.dropped, " disagree at ", seam.samples,
                        seam.samples == 1 ? " sample" : " samples", ", by up to ",
                        seam.greatest_gap, " at ", seam.x, ",", seam.y);
}

Result<BakeReport> bake(std::span<const std::filesystem::path> maps,
                        const std::filesystem::path& output, const BakeOptions& options) noexcept {
  return detail::reporting_path(output, [&](const std::string& /*name*/) -> Result<BakeReport> {
    detail::check_request(maps, output, options);
    return maps.size() == 1 && is_terrain_file(maps.front())
               ? detail::tile_anew(maps.front(), output, options)
               : detail::bake_maps(maps, output, options);
  });
}

}  // namespace terrain
