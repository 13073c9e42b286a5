#include "io/readers/geotiff_tags.hpp"

#include <cmath>

#include "io/readers/sidecars.hpp"
#include "io/readers/text_scanner.hpp"

namespace terrain::detail {
namespace {

constexpr std::uint32_t pixel_scale_tag = 33550;
constexpr std::uint32_t tie_points_tag = 33922;
constexpr std::uint32_t matrix_tag = 34264;
constexpr std::uint32_t geo_keys_tag = 34735;
constexpr std::uint32_t gdal_metadata_tag = 42112;
constexpr std::uint32_t gdal_nodata_tag = 42113;

enum class GeoKey : std::uint16_t {
  model_type = 1024,
  raster_type = 1025,
  geographic_system = 2048,
  angular_unit = 2054,
  projected_system = 3072,
  linear_unit = 3076,
  vertical_system = 4096,
  vertical_unit = 4099,
};

constexpr int geographic_model = 2;
constexpr int pixel_is_point = 2;

// Units by their EPSG codes.
constexpr int epsg_metre = 9001;
constexpr int epsg_foot = 9002;
constexpr int epsg_survey_foot = 9003;
constexpr int epsg_degree = 9102;
constexpr int epsg_suppliers_degree = 9122;

/// The directory has four numbers of header, then four a key: id, tag, count and value.
std::optional<int> geo_key(const TiffFile& file, GeoKey key) {
  const std::span<const std::uint16_t> keys = file.shorts(geo_keys_tag);
  for (std::size_t i = 4; i + 4 <= keys.size(); i += 4) {
    if (GeoKey{keys[i]} == key && keys[i + 1] == 0) {
      return keys[i + 3];
    }
  }
  return std::nullopt;
}

bool pixels_are_areas(const TiffFile& file) {
  return geo_key(file, GeoKey::raster_type) != pixel_is_point;
}

/// The text of <Item sample="BAND" role="ROLE">text</Item>. Empty without one.
std::string_view band_metadata(const TiffFile& file, int band, const std::string& role) {
  std::string_view xml = file.text(gdal_metadata_tag);
  for (std::size_t end = 0; (end = xml.find('>')) != xml.npos;) {
    const std::string_view element = xml.substr(0, end);
    xml.remove_prefix(end + 1);
    if (element.find("role=\"" + role + '"') != xml.npos &&
        element.find("sample=\"" + std::to_string(band) + '"') != xml.npos) {
      return xml.substr(0, xml.find('<'));
    }
  }
  return {};
}

std::optional<double> tag_number(std::string_view text, std::string_view meaning) {
  text = from_first_word(text);
  if (text.empty()) {
    return std::nullopt;
  }
  const std::optional<double> number =
      parse_number(text.substr(0, text.find_last_not_of(" \r\n") + 1));
  if (!number) {
    refuse_data("the file is damaged: its ", meaning, " is ", excerpt(text), ", not a number");
  }
  return number;
}

/// world = corner + step·pixel, along each axis.
struct PixelToWorld {
  double corner_x;
  double corner_y;
  double step_x;
  double step_y;
};

PixelToWorld unrotated(PixelToWorld transform, double x_per_row, double y_per_column,
                       const Raster& raster) {
  // In cells, at the far side of the map. Less is the rounding of a turn by zero degrees.
  constexpr double greatest_drift = 1e-6;
  if (!(std::abs(x_per_row) * raster.rows <= greatest_drift * std::abs(transform.step_x) &&
        std::abs(y_per_column) * raster.columns <= greatest_drift * std::abs(transform.step_y))) {
    refuse_data("the raster is rotated or sheared; make it north-up first, as gdalwarp does");
  }
  return transform;
}

std::optional<PixelToWorld> pixel_to_world(const TiffFile& file, const Raster& raster) {
  const std::span<const double> scale = file.doubles(pixel_scale_tag);
  const std::span<const double> ties = file.doubles(tie_points_tag);
  const std::span<const double> matrix = file.doubles(matrix_tag);
  if (scale.size() >= 2 && ties.size() >= 6) {
    return PixelToWorld{ties[3] - ties[0] * scale[0], ties[4] + ties[1] * scale[1], scale[0],
                        -scale[1]};
  }
  if (matrix.size() == 16) {
    return unrotated({matrix[3], matrix[7], matrix[0], matrix[5]}, matrix[1], matrix[4], raster);
  }
  if (!scale.empty() || !ties.empty() || !matrix.empty()) {
    refuse_data("the raster is placed by control points, or by incomplete tags; make it a ",
                "north-up grid first, as gdalwarp does");
  }
  if (const auto world = world_file(file.source())) {
    const auto [step_x, y_per_column, x_per_row, step_y, centre_x, centre_y] = *world;
    const double to_corner = pixels_are_areas(file) ? 0.5 : 0;
    return unrotated({centre_x - to_corner * step_x, centre_y - to_corner * step_y, step_x, step_y},
                     x_per_row, y_per_column, raster);
  }
  return std::nullopt;
}

std::optional<Units> geotiff_units(const TiffFile& file) {
  const std::optional<int> model = geo_key(file, GeoKey::model_type);
  if (model ? *model != geographic_model : geo_key(file, GeoKey::projected_system).has_value()) {
    return Units::uniform;
  }
  if (!model && !geo_key(file, GeoKey::geographic_system)) {
    return projection_units(file.source());
  }
  const int unit = geo_key(file, GeoKey::angular_unit).value_or(epsg_degree);
  if (unit != epsg_degree && unit != epsg_suppliers_degree) {
    refuse_data("the raster's angles are in EPSG unit ", unit,
                ", not degrees; reproject it first, as gdalwarp does");
  }
  return Units::degrees;
}

/// Whether the file says that one of ground and height is in feet, and the other in metres.
bool has_mixed_units(const TiffFile& file, int band, std::optional<Units> units) {
  const std::string named = lower_case(band_metadata(file, band, "unittype"));
  std::optional<int> vertical = geo_key(file, GeoKey::vertical_unit);
  if (named == "m" || named.starts_with("met")) {
    vertical = epsg_metre;
  } else if (named == "ft" || named == "feet" || named.ends_with("foot")) {
    vertical = epsg_foot;
  }
  const std::optional<int> ground =
      units == Units::degrees ? epsg_metre : geo_key(file, GeoKey::linear_unit);
  const auto in_feet = [](int unit) { return unit == epsg_foot || unit == epsg_survey_foot; };
  return vertical && ground && in_feet(*vertical) != in_feet(*ground);
}

void read_height_scale(const TiffFile& file, int band, Raster& raster) {
  // Without a vertical system, writers leave anything in the third scale.
  const std::span<const double> scale = file.doubles(pixel_scale_tag);
  const std::span<const double> ties = file.doubles(tie_points_tag);
  if (geo_key(file, GeoKey::vertical_system) && scale.size() >= 3 && ties.size() >= 6 &&
      scale[2] != 0) {
    raster.scale = scale[2];
    raster.offset = ties[5] - ties[2] * scale[2];
  }
  raster.scale = tag_number(band_metadata(file, band, "scale"), "scale").value_or(raster.scale);
  raster.offset = tag_number(band_metadata(file, band, "offset"), "offset").value_or(raster.offset);
}

/// As in GDAL, the .aux.xml file overrides the tags.
void read_auxiliary_file(const ByteSource& source, int band, Raster& raster) {
  const std::string xml = auxiliary_band(source, band);
  const auto number = [&](const std::string& element) -> std::optional<double> {
    const std::size_t end = xml.find("</" + element + '>');
    if (end == xml.npos) {
      return std::nullopt;
    }
    const std::string_view before = std::string_view(xml).substr(0, end);
    return tag_number(before.substr(before.rfind('>') + 1), ".aux.xml file's " + element);
  };
  if (const std::optional<double> nodata = number("NoDataValue")) {
    raster.nodata = nodata;
  }
  raster.scale = number("Scale").value_or(raster.scale);
  raster.offset = number("Offset").value_or(raster.offset);
}

}  // namespace

void read_geotiff_tags(const TiffFile& file, int band, Raster& raster) {
  raster.nodata = tag_number(file.text(gdal_nodata_tag), "nodata value");
  read_height_scale(file, band, raster);
  read_auxiliary_file(file.source(), band, raster);
  const std::optional<PixelToWorld> transform = pixel_to_world(file, raster);
  if (!transform) {
    return;
  }
  if (transform->step_x < 0) {
    refuse_data("the raster is rotated or mirrored, with its columns from east to west; make it ",
                "north-up first, as gdalwarp does");
  }

  FilePlace& place = raster.georeference.emplace();
  place.pixel_is_area = pixels_are_areas(file);
  raster.bottom_up = transform->step_y > 0;
  const double to_centre = place.pixel_is_area ? 0.5 : 0;
  const double southern_row = raster.bottom_up ? 0 : raster.rows - 1;
  place.west = transform->corner_x + to_centre * transform->step_x;
  place.south = transform->corner_y + (southern_row + to_centre) * transform->step_y;
  place.spacing_x = transform->step_x;
  place.spacing_y = std::abs(transform->step_y);
  place.units = geotiff_units(file);
  place.mixed_units = has_mixed_units(file, band, place.units);
}

}  // namespace terrain::detail
