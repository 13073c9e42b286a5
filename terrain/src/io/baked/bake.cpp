#include "terrain/bake.hpp"

#include <algorithm>
#include <optional>

#include "grid/option_names.hpp"
#include "io/baked/file_writer.hpp"
#include "io/baked/stitcher.hpp"
#include "io/byte_source.hpp"
#include "io/mask_reader.hpp"
#include "io/refusal.hpp"
#include "terrain/terrain_file.hpp"

namespace terrain {
namespace detail {
namespace {

/// A bake that has been planned, whatever its input.
class Baking {
 public:
  Baking(const Layout& layout, SampleType type, std::int32_t tile_cells,
         const std::filesystem::path& output, const BakeOptions& options)
      : options_(options),
        world_(value_or_refuse(Terrain::tiled(layout, type, tile_cells))),
        masks_(open_masks(options.map, layout)),
        writer_(output, world_.grid()) {}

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
    return {world_.layout(), 1 << world_.grid().tile_shift, world_.tile_counts(), writer_.commit(),
            std::move(seams)};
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
  const bool has_masks = !options.map.holes.empty() || !options.map.materials.empty();
  baking.write_tiles([&](const GridRect& samples) -> std::optional<Terrain> {
    if (!has_masks && world.grid().is_all_void(cells_within(samples))) {
      return std::nullopt;
    }
    return value_or_pass_on(file.read(samples));
  });
  return baking.commit({});
}

std::int32_t choose_tile_cells(const Mosaic& mosaic, const BakeOptions& options) {
  // Smaller tiles would save little, and cost every query.
  constexpr std::int32_t smallest_choice = 64;
  std::int32_t cells = options.tile_cells.value_or(default_tile_cells);
  value_or_refuse(count_tiles(mosaic.layout, mosaic.type, cells));
  while (Stitcher::bytes_needed(mosaic, cells) > options.memory_budget) {
    if (options.tile_cells || cells == smallest_choice) {
      refuse_option("baking tiles of ", cells, " cells needs ",
                    (Stitcher::bytes_needed(mosaic, cells) >> 20) + 1, " MiB; give more ",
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

BakeReport bake_mosaic(std::span<const std::filesystem::path> maps,
                       const std::filesystem::path& output, const BakeOptions& options) {
  Mosaic mosaic = plan_mosaic(maps, options);
  const std::int32_t tile_cells = choose_tile_cells(mosaic, options);
  Baking baking(mosaic.layout, mosaic.type, tile_cells, output, options);
  // The other half is for the decoders, and for the tile in hand.
  Stitcher stitcher(mosaic, options.memory_budget / 2);
  baking.write_tiles([&](const GridRect& samples) { return stitcher.cut(samples); });
  std::vector<SeamMismatch> seams = stitcher.mismatches();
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
  for (const std::filesystem::path& input : inputs) {
    std::error_code absent;
    if (equivalent(input, output, absent)) {
      refuse_option("the output would replace the input ", path_text(input),
                    "; give it another name");
    }
  }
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
               : detail::bake_mosaic(maps, output, options);
  });
}

}  // namespace terrain
