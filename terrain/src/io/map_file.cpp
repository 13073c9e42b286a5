#include "terrain/map_file.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "grid/option_names.hpp"
#include "io/format_detection.hpp"
#include "io/map_plan.hpp"
#include "io/sample_writer.hpp"

namespace terrain {
namespace {

/// The lowest and highest sample that is not void.
Interval range_of(const SampleSpan& samples, std::optional<double> nodata) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  Interval range{infinity, -infinity};
  std::visit(
      [&](auto values) {
        for (const double value : values) {
          if (value != nodata) {
            range = {std::min(range.low, value), std::max(range.high, value)};  // Skips NaN.
          }
        }
      },
      samples);
  return range.low <= range.high ? range : Interval{};
}

/// Room for float samples up to the limit, and for a header.
std::uint64_t longest_pipe(const LoadOptions& options) {
  constexpr std::uint64_t header_bytes = 1 << 20;
  return std::min(options.max_samples, std::uint64_t{1} << 40) * sizeof(float) + header_bytes;
}

}  // namespace

struct MapFile::State {
  template <class... SourceArguments>
  State(std::string_view shown_name, const LoadOptions& options, const SourceArguments&... where)
      : name(shown_name),
        max_samples(options.max_samples),
        source(where...),
        reader(detail::open_raster(source, options)),
        plan(detail::plan_map(reader->raster, options)) {
    Interval values;
    if (detail::needs_sample_range(options)) {
      read_ahead = decode(0, reader->raster.rows);
      values = range_of(read_ahead->values, plan.samples.nodata);
    }
    layout = detail::plan_layout(reader->raster, options, plan.samples, values);
  }

  MapSamples decode(std::int32_t first, std::int32_t count) const {
    const detail::Raster& raster = reader->raster;
    const std::int32_t decoded_rows = raster.reads_rows_alone ? count : raster.rows;
    const std::uint64_t addressable = std::numeric_limits<std::size_t>::max() / sizeof(double);
    const std::uint64_t limit = std::min(max_samples, addressable);
    if (static_cast<std::uint64_t>(raster.columns) * decoded_rows > limit) {
      detail::refuse(ErrorCode::too_large, "a map of ", raster.columns, "x", decoded_rows,
                     " samples is too large: the limit is ", limit, " samples; raise it with ",
                     detail::option::max_samples, " if the file is sound");
    }
    const std::int32_t stored = plan.samples.reversed ? raster.rows - first - count : first;
    detail::SampleWriter writer(raster, plan.samples, stored, stored + count);
    reader->decode(writer);
    return std::move(writer).finish();
  }

  std::string name;
  std::uint64_t max_samples;
  detail::ByteSource source;
  std::unique_ptr<detail::RasterReader> reader;
  detail::MapPlan plan;
  Layout layout;
  std::optional<MapSamples> read_ahead;  ///< The whole map, if the layout depended on it.
};

Result<MapFile> MapFile::open(const std::filesystem::path& path,
                              const LoadOptions& options) noexcept {
  return detail::reporting_path(path, [&](const std::string& name) -> Result<MapFile> {
    detail::check_options(options);
    return MapFile(std::make_unique<State>(name, options, path, longest_pipe(options)));
  });
}

Result<MapFile> MapFile::open(std::span<const std::byte> bytes, const LoadOptions& options,
                              std::string_view name) noexcept {
  return detail::reporting(name, [&]() -> Result<MapFile> {
    detail::check_options(options);
    return MapFile(std::make_unique<State>(name, options, bytes, name));
  });
}

MapFile::MapFile(std::unique_ptr<State> state) noexcept : state_(std::move(state)) {}
MapFile::MapFile(MapFile&& other) noexcept = default;
MapFile& MapFile::operator=(MapFile&& other) noexcept = default;
MapFile::~MapFile() = default;

const std::string& MapFile::name() const noexcept { return state_->name; }
const MapInfo& MapFile::info() const noexcept { return state_->plan.info; }
const Layout& MapFile::layout() const noexcept { return state_->layout; }
SampleType MapFile::sample_type() const noexcept { return state_->plan.samples.type; }
bool MapFile::reads_rows_alone() const noexcept { return state_->reader->raster.reads_rows_alone; }

Result<MapSamples> MapFile::read() noexcept { return read_rows(0, state_->layout.rows); }

Result<MapSamples> MapFile::read_rows(std::int32_t first, std::int32_t count) noexcept {
  return detail::reporting(state_->name, [&]() -> Result<MapSamples> {
    const Layout& whole = state_->layout;
    if (first < 0 || count < 1 || count > whole.rows - first) {
      detail::refuse_option("cannot read ", count, " rows from row ", first, " of ", whole.rows);
    }
    std::optional<MapSamples> ready = std::exchange(state_->read_ahead, std::nullopt);
    MapSamples samples =
        ready && count == whole.rows ? std::move(*ready) : state_->decode(first, count);
    samples.layout = whole;
    samples.layout.rows = count;
    samples.layout.origin_y += first * whole.spacing_y;
    return samples;
  });
}

}  // namespace terrain
