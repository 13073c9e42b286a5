#include "io/open_map.hpp"

#include <cmath>

#include "base/option_names.hpp"
#include "grid/placement.hpp"
#include "io/georeferencing.hpp"
#include "io/map_plan.hpp"
#include "io/mosaic/common_grid.hpp"

namespace terrain::detail {
namespace {

/// A map whose pixels go all the way round, with its first column again after its last, so that
/// there is ground between the two.
class ClosedGlobe final : public MapSource {
 public:
  explicit ClosedGlobe(SourcePointer open) : open_(std::move(open)) {
    header = open_->header;
    ++header.layout.columns;
  }

  static bool is_needed(const Layout& layout) {
    constexpr double rounding = 0.01;  // Of a cell.
    return layout.units == Units::degrees &&
           std::abs(360 / layout.spacing_x - layout.columns) < rounding;
  }

  MapSamples read(const GridRect& samples) override {
    const GridRect own = intersection(samples, all_samples(open_->header.layout));
    if (own == samples) {
      return open_->read(samples);
    }
    const MapSamples before = own.columns > 0 ? open_->read(own) : MapSamples();
    MapSamples both = with_sample_type(
        header.type, [&]<class Sample>(Sample) { return unset_samples<Sample>(area_of(samples)); });
    if (own.columns > 0) {
      copy_overlap(before, own, both, samples);
    }
    copy_overlap(open_->read({0, samples.row, 1, samples.rows}),
                 {header.layout.columns - 1, samples.row, 1, samples.rows}, both, samples);
    return both;
  }

  std::size_t held_bytes() const override { return open_->held_bytes(); }

 private:
  SourcePointer open_;
};

/// `grids` has the files that lie on each grid as one map.
SourcePointer placed(std::vector<SourcePointer> grids, const LoadOptions& options) {
  if (is_empty(cells_within(all_samples(grids.front()->header.layout)))) {
    return std::move(grids.front());  // A mask of one row or column.
  }
  const bool is_moved = options.spacing || options.origin;
  // With a system, these options say where the map is, which `metric` has to know.
  if (options.crs) {
    if (grids.size() > 1 && is_moved) {
      refuse_option("the maps lie on several grids, so ", option::spacing, " and ", option::origin,
                    " cannot place them");
    }
    place_as_asked(grids.front()->header.layout, options);
  }
  SourcePointer map = options.metric ? in_metres(std::move(grids), options)
                                     : on_one_grid(std::move(grids), options);
  Layout& layout = map->header.layout;
  if (!options.crs) {
    place_as_asked(layout, options);
  }
  check_planned(layout, options);
  map->header.info.georeferenced = layout.georeference != nullptr;
  map->header.info.pixel_is_area = layout.georeference && layout.georeference->pixel_is_area;
  return ClosedGlobe::is_needed(layout) ? std::make_unique<ClosedGlobe>(std::move(map))
                                        : std::move(map);
}

}  // namespace

SourcePointer open_map(std::span<const std::filesystem::path> paths, const BakeOptions& options,
                       SeamLog* seams, FileRole role) {
  check_options(options.map);
  std::vector<MapPath> files;
  for (const std::filesystem::path& path : paths) {
    std::ranges::move(maps_at(path), std::back_inserter(files));
  }
  std::vector<SourcePointer> grids;
  if (files.size() == 1) {
    grids.push_back(open_file(files.front(), options.map, role));
  } else {
    for (Mosaic& mosaic : plan_mosaics(files, options)) {
      grids.push_back(std::make_unique<Stitcher>(std::move(mosaic), options.map, seams));
    }
  }
  const std::string name =
      files.size() > 1 && paths.size() == 1 ? path_text(paths.front()) : grids.front()->header.name;
  std::vector<std::filesystem::path> read(paths.begin(), paths.end());
  for (const SourcePointer& grid : grids) {
    read.insert(read.end(), grid->header.files.begin(), grid->header.files.end());
  }
  SourcePointer map = value_or_pass_on(reporting(
      name, [&]() -> Result<SourcePointer> { return placed(std::move(grids), options.map); }));
  map->header.name = name;
  map->header.files = std::move(read);
  return map;
}

SourcePointer open_map(Bytes bytes, std::string_view name, const LoadOptions& options,
                       FileRole role) {
  check_options(options);
  std::vector<SourcePointer> grids;
  grids.push_back(open_file(bytes, name, options, role));
  return placed(std::move(grids), options);
}

Terrain read_terrain(MapSource& map, const GridRect& samples, const Allocator& allocator) {
  return value_or_pass_on(reporting(map.header.name, [&]() -> Result<Terrain> {
    const MapSamples read = map.read(samples);
    return std::visit(
        [&]<class Sample>(std::span<Sample> values) {
          return value_or_refuse(Terrain::from_samples(layout_of(map.header.layout, samples),
                                                       std::span<const Sample>(values), allocator));
        },
        read.values);
  }));
}

}  // namespace terrain::detail
