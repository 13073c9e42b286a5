#include "io/format_detection.hpp"

#include "base/option_names.hpp"
#include "gis/gdal_reader.hpp"
#include "io/baked/format.hpp"
#include "io/readers/readers.hpp"

namespace terrain {
namespace detail {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view start;
  MapFormat format;
};

constexpr auto signatures = std::to_array<Signature>({
    {"\x89PNG\r\n\x1a\n", MapFormat::png},
    {"\xff\xd8\xff", MapFormat::jpeg},
    {terrain_signature, MapFormat::terrain},
    {"BM", MapFormat::bmp},
    {"#?RADIANCE", MapFormat::hdr},
    {"#?RGBE", MapFormat::hdr},
    {"v/1\x01", MapFormat::exr},
    {"II*\0"sv, MapFormat::tiff},
    {"MM\0*"sv, MapFormat::tiff},
    {"II+\0"sv, MapFormat::tiff},
    {"MM\0+"sv, MapFormat::tiff},
});

/// Files that people mistake for maps, or that hold one.
struct Stranger {
  std::string_view start;
  std::string_view description;
};

constexpr auto strangers = std::to_array<Stranger>({
    {"PK\x03\x04", "a ZIP archive; give it as a file named .zip, or unpack it"},
    {"\x1f\x8b\x08", "compressed with gzip; give it as a file named .gz, or unpack it"},
    {"version https://git-lfs", "a Git LFS pointer; fetch the map with git lfs pull"},
    {"<!DOCTYPE", "a web page; download the map again"},
    {"\xff\xfe", "UTF-16 text; save it as UTF-8"},
    {"\xfe\xff", "UTF-16 text; save it as UTF-8"},
    {"\x89HDF", "HDF5 or netCDF 4, but is truncated or damaged, or needs a driver of GDAL's"},
    {"8BPS", "a Photoshop document, which is not supported; export it as PNG or TIFF"},
});

#ifdef TERRAIN_WITH_GDAL
constexpr std::string_view other_formats = "any raster that GDAL reads";
#else
constexpr std::string_view other_formats =
    "a .terrain file, which terrain bake makes of any raster in a build with GDAL";
#endif

[[noreturn]] void refuse_unknown(std::string_view head) {
  for (const Stranger& stranger : strangers) {
    if (head.starts_with(stranger.start)) {
      refuse_data("the file is ", stranger.description);
    }
  }
  refuse_data("the format is unknown, or the file is damaged: it starts with ", excerpt(head),
              ", unlike PNG, JPEG, BMP, TGA, HDR, OpenEXR, TIFF, PGM, an ESRI ASCII grid or ",
              other_formats, "; ", "for headerless samples give ", option::raw_type, " or ",
              with_value(option::raw_size));
}

MapFormat detect_format(ByteSource& source, const LoadOptions& options) {
  // Headerless samples can start with any signature, so these are never probed.
  const std::string_view extension = source.extension();
  if (options.raw_size || options.raw_type) {
    return MapFormat::raw;
  }
  if (raw_type_by_extension(extension)) {
    return !options.preset && has_header_beside(source) ? MapFormat::gdal : MapFormat::raw;
  }
  if (extension == ".bil" || extension == ".bsq" || extension == ".bip" || extension == ".flt") {
    return MapFormat::gdal;
  }
  if (extension == ".hgt") {
    return MapFormat::hgt;
  }

  const std::string head = source.head(telling_bytes);
  for (const Signature& signature : signatures) {
    if (head.starts_with(signature.start)) {
      return signature.format == MapFormat::tiff && is_member(source.gdal_name())
                 ? MapFormat::gdal
                 : signature.format;
    }
  }
  if (looks_like_pgm(head)) {
    return MapFormat::pgm;
  }
  if (looks_like_esri_ascii(head)) {
    return MapFormat::asc;
  }
  if (extension == ".tga" || (extension.empty() && looks_like_tga(source))) {
    return MapFormat::tga;
  }
  return MapFormat::gdal;
}

/// Null if the pixels are left to GDAL.
ReaderPointer open_own(ByteSource& source, const LoadOptions& options) {
  switch (detect_format(source, options)) {
    case MapFormat::png:
      return open_png(source);
    case MapFormat::jpeg:
      return open_jpeg(source);
    case MapFormat::bmp:
      return open_bmp(source);
    case MapFormat::tga:
      return open_tga(source);
    case MapFormat::hdr:
      return open_hdr(source);
    case MapFormat::exr:
#ifdef TERRAIN_WITH_OPENEXR
      return open_exr(source);
#else
      refuse_data("this build reads no OpenEXR; configure it with -DTERRAIN_WITH_OPENEXR=ON");
#endif
    case MapFormat::tiff:
#ifdef TERRAIN_WITH_TIFF
      return open_tiff(source, options);
#else
      return nullptr;
#endif
    case MapFormat::pgm:
      return open_pgm(source);
    case MapFormat::hgt:
      return open_hgt(source, options);
    case MapFormat::asc:
      return open_esri_ascii(source);
    case MapFormat::terrain:
      refuse_data("a .terrain file must be given alone, as the map, and not through a pipe");
    case MapFormat::gdal:
      return nullptr;
    case MapFormat::raw:
      break;
  }
  return open_raw(source, options);
}

/// GDAL reads none of the others, and an engine takes no notice of what lies beside a picture.
bool may_have_sidecars(MapFormat format, const LoadOptions& options) {
  constexpr std::array pictures = {MapFormat::png, MapFormat::jpeg, MapFormat::bmp, MapFormat::pgm};
  return format == MapFormat::tiff || format == MapFormat::asc || format == MapFormat::hgt ||
         (!options.preset && std::ranges::count(pictures, format) != 0);
}

/// GDAL lists neither those that we read for it, nor those of a VRT's sources.
void list_sidecars(const Sidecars& own, Raster& raster) {
  std::vector<std::string> names = own.names;
  for (const std::string& name : raster.other_files) {
    const std::filesystem::path source = path_from_text(name);
    if (std::error_code absent; raster.driver == "VRT" && is_regular_file(source, absent)) {
      std::ranges::copy(Sidecars(ByteSource(source, 0)).names, std::back_inserter(names));
    }
  }
  std::ranges::copy(names, std::back_inserter(raster.other_files));
}

}  // namespace

bool is_left_to_gdal(ByteSource& source, const LoadOptions& options) {
  return detect_format(source, options) == MapFormat::gdal;
}

std::unique_ptr<RasterReader> open_raster(ByteSource& source, const LoadOptions& options) {
  if (source.size() == 0) {
    refuse_data("the file is empty");
  }
  ReaderPointer reader = open_own(source, options);
  if (reader && !may_have_sidecars(reader->raster.format, options)) {
    return reader;
  }
  const Sidecars sidecars(source);
  if (!reader || reader->raster.has_gis_tags || sidecars.need_dataset()) {
    const bool is_known = reader != nullptr;
    reader = open_with_gdal(source, sidecars, options, std::move(reader));
    if (!reader && is_known) {
      refuse_data("GDAL cannot open it, and so cannot read the files beside it; take those away");
    }
    if (!reader) {
      refuse_unknown(source.head(64));
    }
  }
  list_sidecars(sidecars, reader->raster);
  std::optional<FilePlace>& place = reader->raster.georeference;
  if (place && place->system.empty() && !sidecars.projection.empty() && !options.crs) {
    read_projection(sidecars.projection, *place);
  }
  return reader;
}

}  // namespace detail

std::string_view format_name(MapFormat format) noexcept {
  constexpr std::array<std::string_view, 13> names = {
      "PNG", "JPEG",     "BMP", "TGA", "HDR", "OpenEXR", "TIFF", "PGM", "SRTM", "ESRI ASCII grid",
      "RAW", ".terrain", "GDAL"};
  const auto index = static_cast<std::size_t>(format);
  return index < names.size() ? names[index] : "unknown";
}

}  // namespace terrain
