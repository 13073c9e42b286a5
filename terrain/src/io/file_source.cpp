// One file as a map: its reader, its plan, and the blocks that were decoded last.
#include <algorithm>
#include <limits>
#include <list>
#include <utility>

#include "base/option_names.hpp"
#include "gis/archives.hpp"
#include "grid/sample_coding.hpp"
#include "io/format_detection.hpp"
#include "io/map_plan.hpp"
#include "io/map_source.hpp"
#include "io/sample_writer.hpp"

namespace terrain::detail {
namespace {

/// The lowest and highest sample that is not void.
Interval range_of(const SampleSpan& samples, std::optional<double> nodata) {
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
std::uint64_t longest_in_memory(const LoadOptions& options) {
  constexpr std::uint64_t header_bytes = 1 << 20;
  return std::min(options.max_samples, std::uint64_t{1} << 40) * sizeof(float) + header_bytes;
}

/// A member of an archive is unpacked for our own readers. GDAL reads the rest where they lie.
ByteSource bytes_at(const MapPath& path, const LoadOptions& options) {
  if (path.member.empty()) {
    return {path.path, longest_in_memory(options)};
  }
  const auto start_of_member = [&](std::uint64_t bytes) -> ByteSource {
    std::optional<Buffer<std::byte>> unpacked = unpack(path.member, bytes);
    if (!unpacked) {
      refuse_data("the archive is truncated or damaged");
    }
    return {std::move(*unpacked), path.member};
  };
  ByteSource start = start_of_member(telling_bytes);
  if (is_left_to_gdal(start, options)) {
    return start;
  }
  ByteSource whole = start_of_member(longest_in_memory(options) + 1);
  if (whole.size() > longest_in_memory(options)) {
    refuse(ErrorCode::too_large, "it unpacks to over ", longest_in_memory(options),
           " bytes; unpack it first");
  }
  return whole;
}

std::unique_ptr<RasterReader> open_reader(ByteSource& bytes, const LoadOptions& options,
                                          FileRole role) {
  std::unique_ptr<RasterReader> reader = open_raster(bytes, options);
  const Raster& raster = reader->raster;
  if (role == FileRole::heights && (raster.columns < 2 || raster.rows < 2)) {
    refuse_data("a map of ", raster.columns, "x", raster.rows,
                " samples has no cell; it needs at least 2x2");
  }
  return reader;
}

class FileSource final : public MapSource {
 public:
  FileSource(ByteSource bytes, std::string_view name, const LoadOptions& options, FileRole role)
      : max_samples_(options.max_samples),
        cache_bytes_(options.cache_bytes),
        bytes_(std::move(bytes)),
        reader_(open_reader(bytes_, options, role)),
        raster_(reader_->raster),
        plan_(plan_map(raster_, options)),
        all_{0, 0, raster_.columns, raster_.rows} {
    Interval values;
    if (needs_sample_range(options)) {
      values = range_of(block_at(all_).samples.values, plan_.samples.nodata);
    }
    header = {std::string(name),
              plan_.info,
              plan_layout(raster_, options, plan_.samples, values),
              plan_.samples.type,
              raster_.reads_rows_alone,
              raster_.reads_rows_alone ? block_size().columns : 0};
    header.files.push_back(path_from_text(bytes_.gdal_name()));
    std::ranges::transform(raster_.other_files, std::back_inserter(header.files), path_from_text);
  }

  MapSamples read(const GridRect& samples) override {
    if (samples == all_ && !blocks_.empty() && blocks_.front().place == all_) {
      return std::exchange(blocks_, {}).front().samples;
    }
    if (samples == all_ || (samples.columns == all_.columns && raster_.reads_rows_alone)) {
      return decode(samples);
    }
    check_sample_count(samples, max_samples_);
    MapSamples part = with_sample_type(
        header.type, [&]<class Sample>(Sample) { return unset_samples<Sample>(area_of(samples)); });
    const GridRect size = block_size();
    const GridRect stored = turned(samples);
    std::size_t used = 0;
    for (std::int32_t row = stored.row - stored.row % size.rows; row < stored.row + stored.rows;
         row += size.rows) {
      for (std::int32_t column = stored.column - stored.column % size.columns;
           column < stored.column + stored.columns; column += size.columns) {
        const Block& block =
            block_at(turned(intersection({column, row, size.columns, size.rows}, all_)));
        copy_overlap(block.samples, block.place, part, samples);
        ++used;
      }
    }
    // The blocks just used stay in any case, since the next tile along needs the same rows.
    const std::size_t budget = ++partial_reads_ > reads_before_caching ? cache_bytes_ : 0;
    for (std::size_t held = held_bytes();
         held > budget + bytes_.held_bytes() && blocks_.size() > used; blocks_.pop_back()) {
      held -= bytes_in(blocks_.back());
    }
    return part;
  }

  std::size_t held_bytes() const override {
    std::size_t bytes = bytes_.held_bytes();
    for (const Block& block : blocks_) {
      bytes += bytes_in(block);
    }
    return bytes;
  }

 private:
  /// A few scattered points never return to a block, and fresh memory for each costs more than
  /// decoding it does. So the first reads use the same memory again and again.
  static constexpr std::uint64_t reads_before_caching = 16;

  struct Block {
    GridRect place;
    MapSamples samples;
  };

  static std::size_t bytes_in(const Block& block) {
    return std::visit([](auto values) { return values.size_bytes(); }, block.samples.values);
  }

  /// Whole blocks of the file's, and enough of them to be worth a call.
  GridRect block_size() const {
    const auto at_least = [](std::int32_t least, std::int32_t step) {
      return (least + step - 1) / step * step;
    };
    if (!raster_.reads_rows_alone) {
      return all_;
    }
    return intersection(
        all_,
        {0, 0, raster_.block_columns == 0 ? all_.columns : at_least(128, raster_.block_columns),
         at_least(32, raster_.block_rows)});
  }

  /// From the map's rows to the order in which the file stores them, or back.
  GridRect turned(GridRect samples) const {
    samples.row = plan_.samples.reversed ? all_.rows - samples.row - samples.rows : samples.row;
    return samples;
  }

  const Block& block_at(const GridRect& place) {
    if (const auto found = std::ranges::find(blocks_, place, &Block::place);
        found != blocks_.end()) {
      blocks_.splice(blocks_.begin(), blocks_, found);
    } else {
      blocks_.push_front({place, decode(place)});
    }
    return blocks_.front();
  }

  MapSamples decode(const GridRect& samples) const {
    check_sample_count(samples, max_samples_);
    SampleWriter writer(raster_, plan_.samples, turned(samples));
    reader_->decode(writer);
    return std::move(writer).finish();
  }

  std::uint64_t max_samples_;
  std::size_t cache_bytes_;
  ByteSource bytes_;
  std::unique_ptr<RasterReader> reader_;
  const Raster& raster_;
  MapPlan plan_;
  GridRect all_;
  std::uint64_t partial_reads_ = 0;
  std::list<Block> blocks_;  ///< The one that was used last comes first.
};

}  // namespace

SourcePointer open_file(const MapPath& path, const LoadOptions& options, FileRole role) {
  return value_or_pass_on(
      reporting_path(path.path, [&](const std::string& name) -> Result<SourcePointer> {
        return {std::make_unique<FileSource>(bytes_at(path, options), name, options, role)};
      }));
}

SourcePointer open_file(Bytes bytes, std::string_view name, const LoadOptions& options,
                        FileRole role) {
  return std::make_unique<FileSource>(ByteSource(bytes, name), name, options, role);
}

void check_sample_count(const GridRect& samples, std::uint64_t limit) {
  limit = std::min<std::uint64_t>(limit, std::numeric_limits<std::size_t>::max() / sizeof(double));
  if (area_of(samples) > limit) {
    refuse(ErrorCode::too_large, "a map of ", samples.columns, "x", samples.rows,
           " samples is too large: the limit is ", limit, " samples; raise it with ",
           option::max_samples, " if the file is sound");
  }
}

void copy_overlap(const MapSamples& from, const GridRect& from_place, MapSamples& into,
                  const GridRect& into_place) {
  const GridRect both = intersection(from_place, into_place);
  const auto copy = [&]<class Sample>(std::span<Sample> values) {
    const auto source = rows_of(values.data(), from_place).from(relative_to(from_place, both));
    const auto target = rows_of(std::get<std::span<Sample>>(into.values).data(), into_place)
                            .from(relative_to(into_place, both));
    for (std::int32_t row = 0; row < both.rows; ++row) {
      std::copy_n(source[row], both.columns, target[row]);
    }
  };
  std::visit(copy, from.values);
}

}  // namespace terrain::detail
