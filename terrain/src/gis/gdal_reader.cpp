#include "gis/gdal_reader.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "base/option_names.hpp"
#include "gis/local_files.hpp"
#include "gis/netcdf_length.hpp"
#include "grid/rectangles.hpp"
#include "io/sample_writer.hpp"

namespace terrain::detail {
namespace {

struct GdalType {
  std::string_view name;
  ValueType type;
};

constexpr auto gdal_types = std::to_array<GdalType>({
    {"Byte", ValueType::u8},
    {"Int8", ValueType::i8},
    {"UInt16", ValueType::u16},
    {"Int16", ValueType::i16},
    {"UInt32", ValueType::u32},
    {"Int32", ValueType::i32},
    {"Float32", ValueType::f32},
    {"Float64", ValueType::f64},
});

std::string metadata(GDALMajorObjectH object, const char* name, const char* domain = nullptr) {
  const char* const value = gdal().GDALGetMetadataItem(object, name, domain);
  return value != nullptr ? value : "";
}

/// world = corner + step·pixel, in GDAL's order.
struct GeoTransform {
  static std::optional<GeoTransform> of(GDALDatasetH dataset) {
    // Some drivers give this for a file that has none.
    constexpr std::array<double, 6> nowhere = {0, 1, 0, 0, 0, 1};
    std::array<double, 6> numbers = nowhere;
    const bool has_one = gdal().GDALGetGeoTransform(dataset, numbers.data()) == CE_None;
    return has_one && numbers != nowhere ? std::optional(std::bit_cast<GeoTransform>(numbers))
                                         : std::nullopt;
  }

  bool is_upright(GDALDatasetH dataset) const {
    // In cells, at the far side of the map. Less is the rounding of a turn by zero degrees.
    constexpr double greatest_drift = 1e-6;
    return std::abs(x_per_row) * gdal().GDALGetRasterYSize(dataset) <= greatest_drift * step_x &&
           std::abs(y_per_column) * gdal().GDALGetRasterXSize(dataset) <=
               greatest_drift * std::abs(step_y);
  }

  double corner_x;
  double step_x;
  double x_per_row;
  double corner_y;
  double y_per_column;
  double step_y;
};

/// The same raster north-up, resampled as it is read.
Dataset turned_upright(GDALDatasetH dataset) {
  char** const words =
      gdal().CSLTokenizeString2("-of VRT -r bilinear -ot Float32 -dstnodata nan", " ", 0);
  GDALWarpAppOptions* const options = gdal().GDALWarpAppOptionsNew(words, nullptr);
  gdal().CSLDestroy(words);
  Dataset upright(gdal().GDALWarp("", nullptr, 1, &dataset, options, nullptr));
  gdal().GDALWarpAppOptionsFree(options);
  if (!upright) {
    refuse_data("the raster cannot be turned north-up: ", take_gdal_error());
  }
  return upright;
}

void require_bands(GDALDatasetH dataset) {
  if (gdal().GDALGetRasterCount(dataset) > 0) {
    return;
  }
  std::string names;
  for (const char* const* item = gdal().GDALGetMetadata(dataset, "SUBDATASETS");
       item != nullptr && *item != nullptr; ++item) {
    if (const std::string_view entry = *item; entry.find("_NAME=") != entry.npos) {
      names += (names.empty() ? "" : ", ") + printable(entry.substr(entry.rfind(':') + 1));
    }
  }
  if (names.empty()) {
    refuse_data("the file holds no raster");
  }
  refuse_data("the file holds several rasters (", names, "); take out the one with the heights, ",
              "as gdal_translate does");
}

class GdalReader final : public RasterReader {
 public:
  /// False if GDAL knows no such format.
  bool open(ByteSource& source, const Sidecars& sidecars, const LoadOptions& options,
            ReaderPointer own) {
    if (source.gdal_name().empty()) {
      in_memory_.emplace(source.whole(), source.file_name());
    }
    if (!sidecars.auxiliary.empty()) {
      require_xml(sidecars.auxiliary);
    }
    std::vector<std::string> sources;
    file_ = open_local_raster(in_memory_ ? in_memory_->name() : source.gdal_name(), sources);
    if (!file_) {
      return false;
    }
    require_bands(file_.get());
    const std::optional<GeoTransform> transform = find_transform(sidecars, options);
    // In an elevation model a palette only colours the heights, which our readers do not know.
    const bool indices_are_heights = transform && !options.channel && !options.encoding;
    const bool has_palette = gdal().GDALGetRasterColorTable(band(0)) != nullptr;
    if (own && !upright_ && !(has_palette && indices_are_heights)) {
      own_ = std::move(own);
      raster = own_->raster;
    } else {
      describe_pixels(!indices_are_heights);
      require_all_samples(source);
    }
    const int place =
        raster.pixel.place.at(static_cast<std::size_t>(options.channel.value_or(Channel::r)));
    GDALRasterBandH heights =
        band(own_ && raster.format == MapFormat::bmp ? 0 : std::clamp(place, 0, band_count() - 1));
    if (transform) {
      describe_place(*transform, heights);
    }
    describe_values(heights, options);
    raster.other_files = take_gdal_list(gdal().GDALGetFileList(file_.get()));
    raster.other_files.insert(raster.other_files.end(), sources.begin(), sources.end());
    return true;
  }

  void decode(SampleWriter& writer) override {
    if (own_) {
      own_->decode(writer);
    }
    if (!own_ || mask_ != nullptr) {
      with_gdal([&] { read_window(writer); });
    }
  }

 private:
  GDALDatasetH dataset() const { return upright_ ? upright_.get() : file_.get(); }
  int band_count() const { return gdal().GDALGetRasterCount(dataset()); }
  GDALRasterBandH band(int index) const { return gdal().GDALGetRasterBand(dataset(), index + 1); }

  std::optional<GeoTransform> find_transform(const Sidecars& sidecars, const LoadOptions& options) {
    std::optional<GeoTransform> transform = GeoTransform::of(file_.get());
    const bool has_points = gdal().GDALGetGCPCount(file_.get()) > 0 ||
                            !metadata(file_.get(), "X_DATASET", "GEOLOCATION").empty();
    if (transform ? !transform->is_upright(file_.get()) : has_points) {
      if (!options.metric) {
        refuse_data("the raster is ",
                    transform ? "rotated, sheared or mirrored" : "placed by control points", "; ",
                    option::metric, " resamples it with north up");
      }
      upright_ = turned_upright(file_.get());
      transform = GeoTransform::of(upright_.get());
    }
    if (!transform && !sidecars.world_file.empty()) {
      refuse_data("its world file, ", printable(sidecars.world_file),
                  ", is not six lines that place it");
    }
    return transform;
  }

  PixelFormat pixel_format(ValueType type) const {
    const auto meaning = [&](int index) {
      return gdal().GDALGetRasterColorInterpretation(band(index));
    };
    const int bands = band_count();
    const bool is_image = bands == 1 || (bands == 2 && meaning(1) == GCI_AlphaBand) ||
                          ((bands == 3 || bands == 4) && meaning(0) == GCI_RedBand);
    // No option can pick a later band.
    return is_image ? PixelFormat::image(type, bands)
                    : PixelFormat::bands(type, std::min(bands, 4));
  }

  void describe_pixels(bool keeps_palette) {
    raster.driver = gdal().GDALGetDriverShortName(gdal().GDALGetDatasetDriver(file_.get()));
    raster.format = raster.driver == "GTiff" ? MapFormat::tiff : MapFormat::gdal;
    raster.set_size(gdal().GDALGetRasterXSize(dataset()), gdal().GDALGetRasterYSize(dataset()));
    raster.reads_rows_alone = true;
    raster.is_lossy =
        metadata(dataset(), "COMPRESSION_REVERSIBILITY", "IMAGE_STRUCTURE").starts_with("LOSSY");
    gdal().GDALGetBlockSize(band(0), &raster.block_columns, &raster.block_rows);
    raster.check_block(raster.block_columns, raster.block_rows);

    stored_type_ = gdal().GDALGetRasterDataType(band(0));
    const std::string_view type_name = gdal().GDALGetDataTypeName(stored_type_);
    if (type_name.starts_with('C')) {
      refuse_data("its samples are complex numbers, not heights");
    }
    const auto* const known = std::ranges::find(gdal_types, type_name, &GdalType::name);
    ValueType type = known != gdal_types.end() ? known->type : ValueType::f64;
    stored_type_ = type == ValueType::f64 ? GDT_Float64 : stored_type_;
    if (type == ValueType::u8 &&
        metadata(band(0), "PIXELTYPE", "IMAGE_STRUCTURE") == "SIGNEDBYTE") {
      type = ValueType::i8;
    }
    raster.pixel = pixel_format(type);
    raster.bits = static_cast<int>(
        std::strtol(metadata(band(0), "NBITS", "IMAGE_STRUCTURE").c_str(), nullptr, 10));

    GDALColorTableH colours = gdal().GDALGetRasterColorTable(band(0));
    if (colours != nullptr && keeps_palette && type == ValueType::u8 && band_count() == 1) {
      for (int index = 0; index < gdal().GDALGetColorEntryCount(colours); ++index) {
        const GDALColorEntry colour = *gdal().GDALGetColorEntry(colours, index);
        const auto level = [](short value) { return static_cast<std::uint8_t>(value); };
        raster.pixel.palette.push_back(
            {level(colour.c1), level(colour.c2), level(colour.c3), level(colour.c4)});
      }
    } else if (raster.bits > 0 && raster.bits < 16 && !is_floating(type)) {
      raster.highest_value = (1 << raster.bits) - 1;
    }
  }

  /// ENVI and classic netCDF are not compressed, and their drivers read zeros past a file's end.
  void require_all_samples(ByteSource& source) const {
    const bool is_packed = upright_ || is_member(source.gdal_name()) ||
                           metadata(dataset(), "file_compression", "ENVI") == "1";
    if (is_packed) {
      return;
    }
    if (raster.driver == "ENVI") {
      const std::uint64_t header_bytes =
          std::strtoull(metadata(dataset(), "header_offset", "ENVI").c_str(), nullptr, 10);
      const std::uint64_t band_bytes =
          raster.pixel.row_bytes(raster.columns) / raster.pixel.channels * raster.rows;
      source.require(header_bytes + band_bytes * band_count());
    } else if (source.head(3) == "CDF") {
      source.require(netcdf_length(source));
    }
  }

  void describe_place(const GeoTransform& transform, GDALRasterBandH heights) {
    if (!raster.georeference) {
      const bool from_south = transform.step_y > 0;
      // GDAL counts the rows of a picture from its top, and those of a TIFF as they are stored.
      counts_rows_back_ = raster.bottom_up && raster.format != MapFormat::tiff;
      raster.bottom_up = counts_rows_back_ != from_south;
      // GDAL gives the corner of the first pixel even where pixels are points.
      FilePlace& place = raster.georeference.emplace();
      place.west = transform.corner_x + transform.step_x / 2;
      place.south = transform.corner_y + (from_south ? 0.5 : raster.rows - 0.5) * transform.step_y;
      place.spacing_x = transform.step_x;
      place.spacing_y = std::abs(transform.step_y);
      place.pixel_is_area = lower_case(metadata(file_.get(), GDALMD_AREA_OR_POINT)) != "point";
    }
    if (raster.georeference->system.empty()) {
      OGRSpatialReferenceH system = gdal().GDALGetSpatialRef(dataset());
      // For a code that PROJ cannot find, GDAL makes up a flat system on no planet.
      const bool is_lost =
          take_proj_complaint() && (system == nullptr || gdal().OSRIsLocal(system) != 0);
      raster.georeference->system = is_lost ? "" : wkt_of(system);
      raster.georeference->system_is_lost = is_lost;
    }
    const char* const unit = gdal().GDALGetRasterUnitType(heights);
    raster.georeference->height_unit = unit != nullptr ? unit : "";
  }

  void describe_values(GDALRasterBandH heights, const LoadOptions& options) {
    int has_nodata = 0;
    const double nodata = gdal().GDALGetRasterNoDataValue(heights, &has_nodata);
    // The value of one channel says nothing of a height that is packed into three.
    if (has_nodata != 0 && !options.encoding) {
      raster.nodata = nodata;
    }
    raster.scale = gdal().GDALGetRasterScale(heights, nullptr);
    raster.offset = gdal().GDALGetRasterOffset(heights, nullptr);

    // GIS tools mark the voids of an elevation model with alpha. In a mere picture it means
    // nothing.
    GDALRasterBandH last = band(band_count() - 1);
    const int flags = gdal().GDALGetMaskFlags(heights);
    if ((flags & (GMF_ALL_VALID | GMF_ALPHA)) == 0 && flags != GMF_NODATA) {
      mask_ = gdal().GDALGetMaskBand(heights);
    } else if (raster.georeference && !options.channel &&
               gdal().GDALGetRasterColorInterpretation(last) == GCI_AlphaBand) {
      mask_ = last;
    }
    counts_rows_back_ = counts_rows_back_ || (!raster.georeference && raster.bottom_up &&
                                              raster.format != MapFormat::tiff);
    raster.has_gaps = raster.has_gaps || mask_ != nullptr;
  }

  static void read_band(GDALRasterBandH from, const GridRect& window, void* into, GDALDataType type,
                        int pixel_bytes) {
    const CPLErr outcome =
        gdal().GDALRasterIOEx(from, GF_Read, window.column, window.row, window.columns, window.rows,
                              into, window.columns, window.rows, type, pixel_bytes, 0, nullptr);
    // A VRT reports a source that it cannot open, and then goes on without it.
    if (const std::string cause = take_gdal_error(); outcome != CE_None || !cause.empty()) {
      refuse_data("the file is truncated or damaged, or lacks a part: ", cause);
    }
  }

  void read_pixels(const GridRect& window, SampleWriter& writer) {
    const int bytes = value_bytes(raster.pixel.type);
    const auto row_bytes = static_cast<std::size_t>(raster.pixel.row_bytes(window.columns));
    Buffer<std::byte> pixels(row_bytes * window.rows);
    for (int index = 0; index < raster.pixel.channels; ++index) {
      read_band(band(index), window, pixels.data() + index * bytes, stored_type_,
                bytes * raster.pixel.channels);
    }
    for (std::int32_t row = 0; row < window.rows; ++row) {
      writer.write({window.row + row, window.column, window.columns}, &pixels[row * row_bytes]);
    }
  }

  void hide_masked(const GridRect& window, SampleWriter& writer) {
    GridRect in_gdal = window;
    in_gdal.row = counts_rows_back_ ? raster.rows - window.row - window.rows : window.row;
    Buffer<float> mask(static_cast<std::size_t>(area_of(window)));
    read_band(mask_, in_gdal, mask.data(), GDT_Float32, sizeof(float));
    for_each_in(relative_to(window, window), [&](std::int32_t column, std::int32_t row) {
      if (rows_of(mask.data(), window)[counts_rows_back_ ? window.rows - 1 - row : row][column] ==
          0) {
        writer.write_voids({window.row + row, window.column + column, 1});
      }
    });
  }

  /// By bands of the file's own blocks, so that none is decoded twice.
  void read_window(SampleWriter& writer) {
    const GridRect window = writer.window();
    constexpr std::int32_t pixels_at_once = 1 << 18;
    const std::int32_t step =
        (pixels_at_once / window.columns / raster.block_rows + 1) * raster.block_rows;
    for (std::int32_t row = window.row - window.row % step; row < window.row + window.rows;
         row += step) {
      const GridRect part = intersection(window, {0, row, raster.columns, step});
      const GIntBig cached = gdal().GDALGetCacheUsed64();
      if (!own_) {
        read_pixels(part, writer);
      }
      if (mask_ != nullptr) {
        hide_masked(part, writer);
      }
      // The limit of GDAL's cache is the host's to set, so we drop our own blocks. Only those of a
      // VRT's sources are worth keeping a while, since they may reach beyond the VRT's.
      constexpr GIntBig most_for_sources = GIntBig{32} << 20;
      cached_bytes_ += gdal().GDALGetCacheUsed64() - cached;
      if (cached_bytes_ > (raster.driver == "VRT" ? most_for_sources : 0)) {
        gdal().GDALFlushCache(dataset());
        cached_bytes_ = 0;
      }
    }
  }

  std::optional<MemoryFile> in_memory_;
  Dataset file_;
  Dataset upright_;  ///< Only for a file that is not.
  ReaderPointer own_;
  GDALDataType stored_type_ = GDT_Byte;
  GDALRasterBandH mask_ = nullptr;  ///< 0 where the map has a void.
  bool counts_rows_back_ = false;   ///< GDAL's rows run against those of `own_`.
  GIntBig cached_bytes_ = 0;
};

}  // namespace

ReaderPointer open_with_gdal(ByteSource& source, const Sidecars& sidecars,
                             const LoadOptions& options, ReaderPointer own) {
  auto reader = std::make_unique<GdalReader>();
  bool is_open = false;
  with_gdal([&] { is_open = reader->open(source, sidecars, options, std::move(own)); });
  return is_open ? std::move(reader) : nullptr;
}

void read_projection(const std::string& text, FilePlace& place) {
  with_gdal([&] {
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    const char* const start =
        text.c_str() + (text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
    char** const lines = gdal().CSLTokenizeString2(start, "\r\n", CSLT_STRIPLEADSPACES);
    OGRSpatialReferenceH system = gdal().OSRNewSpatialReference(nullptr);
    const bool is_read = gdal().OSRImportFromESRI(system, lines) == OGRERR_NONE;
    const std::string wkt = is_read ? wkt_of(system) : "";
    gdal().OSRDestroySpatialReference(system);
    const std::vector<std::string> all_lines = take_gdal_list(lines);
    if (wkt.empty() && !all_lines.empty()) {
      refuse_data("its .prj file names no coordinate system that GDAL knows; name one with ",
                  with_value(option::crs));
    }
    place.system = wkt;
    // GDAL passes over this line of the older style.
    for (const std::string& line : all_lines) {
      if (const std::string words = lower_case(line);
          words.starts_with("zunits") && place.height_unit.empty()) {
        const auto says = [&](std::string_view unit) { return words.find(unit) != words.npos; };
        place.height_unit = says("feet") ? "foot" : says("meter") ? "metre" : "";
      }
    }
  });
}

}  // namespace terrain::detail
