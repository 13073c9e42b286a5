#include "io/format_detection.hpp"

#include "grid/option_names.hpp"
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
    {"PK\x03\x04", "a ZIP archive; unpack it first"},
    {"\x1f\x8b\x08", "compressed with gzip; unpack it first"},
    {"version https://git-lfs", "a Git LFS pointer; fetch the map with git lfs pull"},
    {"<!DOCTYPE", "a web page; download the map again"},
    {"\xff\xfe", "UTF-16 text; save it as UTF-8"},
    {"\xfe\xff", "UTF-16 text; save it as UTF-8"},
    {"RIFF", "WebP or another RIFF file, which is not supported; convert it to PNG"},
    {"GIF8", "a GIF, which is not supported; convert it to PNG"},
    {"8BPS", "a Photoshop document, which is not supported; export it as PNG or TIFF"},
    {"CDF", "netCDF, which is not supported; convert it to GeoTIFF"},
    {"\x89HDF", "HDF5 or netCDF, which is not supported; convert it to GeoTIFF"},
});

[[noreturn]] void refuse_unknown(std::string_view head) {
  for (const Stranger& stranger : strangers) {
    if (head.starts_with(stranger.start)) {
      refuse_data("the file is ", stranger.description);
    }
  }
  refuse_data("the format is unknown, or the file is damaged: it starts with ", excerpt(head),
              ", unlike PNG, JPEG, BMP, TGA, HDR, OpenEXR, TIFF, PGM or an ESRI ASCII grid; ",
              "for headerless samples give ", option::raw_type, " or ",
              with_value(option::raw_size));
}

MapFormat detect_format(ByteSource& source, const LoadOptions& options) {
  // Headerless samples can start with any signature, so these are never probed.
  const std::string_view extension = source.extension();
  if (options.raw_size || options.raw_type || raw_type_by_extension(extension)) {
    return MapFormat::raw;
  }
  if (extension == ".hgt") {
    return MapFormat::hgt;
  }

  const std::string head = source.head(4096);
  for (const Signature& signature : signatures) {
    if (head.starts_with(signature.start)) {
      return signature.format;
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
  refuse_unknown(std::string_view(head).substr(0, 64));
}

}  // namespace

std::unique_ptr<RasterReader> open_raster(ByteSource& source, const LoadOptions& options) {
  if (source.size() == 0) {
    refuse_data("the file is empty");
  }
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
      refuse_data("this build reads no TIFF; configure it with -DTERRAIN_WITH_TIFF=ON");
#endif
    case MapFormat::pgm:
      return open_pgm(source);
    case MapFormat::hgt:
      return open_hgt(source, options);
    case MapFormat::asc:
      return open_esri_ascii(source);
    case MapFormat::terrain:
      refuse_data("a .terrain file must be given alone, as the map, and not through a pipe");
    case MapFormat::raw:
      break;
  }
  return open_raw(source, options);
}

}  // namespace detail

std::string_view format_name(MapFormat format) noexcept {
  constexpr std::array<std::string_view, 12> names = {
      "PNG", "JPEG",    "BMP", "TGA", "HDR", "OpenEXR", "TIFF", "PGM", "SRTM", "ESRI ASCII grid",
      "RAW", ".terrain"};
  const auto index = static_cast<std::size_t>(format);
  return index < names.size() ? names[index] : "unknown";
}

}  // namespace terrain
