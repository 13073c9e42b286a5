#include "gis/vector_reader.hpp"

#include <ogr_api.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "gis/local_files.hpp"
#include "gis/systems.hpp"
#include "io/refusal.hpp"
#include "terrain/coordinates.hpp"

namespace terrain::detail {
namespace {

/// The functions that we call, one to a line.
struct Ogr {
  SharedLibrary library;

  TERRAIN_IMPORT(GDALDatasetGetLayer);
  TERRAIN_IMPORT(GDALDatasetGetLayerCount);
  TERRAIN_IMPORT(OGR_F_Destroy);
  TERRAIN_IMPORT(OGR_F_GetFieldAsDouble);
  TERRAIN_IMPORT(OGR_F_GetFieldAsString);
  TERRAIN_IMPORT(OGR_F_GetFieldCount);
  TERRAIN_IMPORT(OGR_F_GetFieldDefnRef);
  TERRAIN_IMPORT(OGR_F_GetFieldIndex);
  TERRAIN_IMPORT(OGR_F_GetGeometryRef);
  TERRAIN_IMPORT(OGR_F_IsFieldSetAndNotNull);
  TERRAIN_IMPORT(OGR_Fld_GetNameRef);
  TERRAIN_IMPORT(OGR_Fld_GetType);
  TERRAIN_IMPORT(OGR_G_GetDimension);
  TERRAIN_IMPORT(OGR_G_GetGeometryCount);
  TERRAIN_IMPORT(OGR_G_GetGeometryRef);
  TERRAIN_IMPORT(OGR_G_GetPoint);
  TERRAIN_IMPORT(OGR_G_GetPointCount);
  TERRAIN_IMPORT(OGR_G_Is3D);
  TERRAIN_IMPORT(OGR_G_IsEmpty);
  TERRAIN_IMPORT(OGR_L_GetName);
  TERRAIN_IMPORT(OGR_L_GetNextFeature);
  TERRAIN_IMPORT(OGR_L_GetSpatialRef);
  TERRAIN_IMPORT(OSRGetAuthorityCode);
};

const Ogr& ogr() {
  static const Ogr functions{SharedLibrary(TERRAIN_GDAL_LIBRARY)};
  return functions;
}

/// These say how the drivers have cut up or would draw a feature, or are part of its position.
constexpr auto gpx_plumbing = std::to_array<std::string_view>(
    {"ele", "route_fid", "route_point_id", "track_fid", "track_seg_id", "track_seg_point_id"});
constexpr auto kml_plumbing = std::to_array<std::string_view>(
    {"altitudeMode", "drawOrder", "extrude", "icon", "tessellate", "visibility"});

std::string text_of_field(OGRFeatureH feature, const char* name) {
  const int field = ogr().OGR_F_GetFieldIndex(feature, name);
  return field < 0 ? "" : ogr().OGR_F_GetFieldAsString(feature, field);
}

std::string system_of(OGRLayerH layer) {
  OGRSpatialReferenceH system = ogr().OGR_L_GetSpatialRef(layer);
  const char* const code = system != nullptr ? ogr().OSRGetAuthorityCode(system, nullptr) : "4326";
  // The second is the same with heights, and the third with the longitude first.
  constexpr auto gps_codes = std::to_array<std::string_view>({"4326", "4979", "CRS84"});
  if (code != nullptr && std::ranges::count(gps_codes, code) > 0) {
    return std::string(wgs84);
  }
  return wkt_of(system);
}

/// Programs in some locales write lat="46,5", of which GDAL reads the 46 without a word.
void check_gpx_numbers(std::string_view text) {
  for (const std::string_view start : {" lat=\"", " lon=\"", " lat='", " lon='", "<ele>"}) {
    for (std::size_t at = text.find(start); at != text.npos; at = text.find(start, at + 1)) {
      const std::size_t end = text.find_first_not_of("0123456789+-.eE \t\r\n", at + start.size());
      if (end != text.npos && text[end] != (start.back() == '>' ? '<' : start.back())) {
        refuse_data("it has ", excerpt(text.substr(at)),
                    ", where GPX needs a number with a decimal point");
      }
    }
  }
}

class PointGatherer {
 public:
  explicit PointGatherer(std::string_view extension)
      : is_gpx_(extension == ".gpx"), is_kml_(extension.starts_with(".km")) {}

  void add_layer(OGRLayerH layer) {
    // Other layers have the same vertices, each with its height and its time.
    const std::string_view name = ogr().OGR_L_GetName(layer);
    if (is_gpx_ && (name == "routes" || name == "tracks")) {
      return;
    }
    file_.system = system_of(layer);
    using Feature = std::unique_ptr<std::remove_pointer_t<OGRFeatureH>, decltype(&OGR_F_Destroy)>;
    while (const Feature feature{ogr().OGR_L_GetNextFeature(layer), ogr().OGR_F_Destroy}) {
      add_feature(feature.get());
    }
  }

  PointFile finish() && { return std::move(file_); }

 private:
  void add_feature(OGRFeatureH feature) {
    const std::size_t first = file_.points.size();
    add_geometry(ogr().OGR_F_GetGeometryRef(feature));
    if (file_.points.size() == first) {
      file_.points.push_back({Vec3d(no_number, no_number, no_number), {}, file_.records.size()});
    }
    const std::span<FilePoint> points = std::span(file_.points).subspan(first);
    if (is_gpx_) {
      complete_gpx_point(feature, points.front());
    } else if (is_kml_ && !has_own_heights(feature, points)) {
      std::ranges::for_each(points, [](FilePoint& point) { point.position.z() = no_number; });
    }
    add_record(feature);
  }

  void add_geometry(OGRGeometryH geometry) {
    if (geometry == nullptr || ogr().OGR_G_IsEmpty(geometry) != 0) {
      return;
    }
    if (const int parts = ogr().OGR_G_GetGeometryCount(geometry); parts > 0) {
      for (int part = 0; part < parts; ++part) {
        add_geometry(ogr().OGR_G_GetGeometryRef(geometry, part));
      }
      return;
    }
    FilePoint point = {.record = file_.records.size()};
    if (ogr().OGR_G_GetDimension(geometry) > 0) {
      point.line = ++lines_;
    }
    Vec3d& position = point.position;
    for (int index = 0; index < ogr().OGR_G_GetPointCount(geometry); ++index) {
      ogr().OGR_G_GetPoint(geometry, index, &position.x(), &position.y(), &position.z());
      position.z() = ogr().OGR_G_Is3D(geometry) != 0 ? position.z() : no_number;
      file_.points.push_back(point);
    }
  }

  void complete_gpx_point(OGRFeatureH feature, FilePoint& point) {
    const int height = ogr().OGR_F_GetFieldIndex(feature, "ele");
    point.position.z() = ogr().OGR_F_IsFieldSetAndNotNull(feature, height) != 0
                             ? ogr().OGR_F_GetFieldAsDouble(feature, height)
                             : no_number;
    const std::array<std::string, 3> line = {text_of_field(feature, "route_fid"),
                                             text_of_field(feature, "track_fid"),
                                             text_of_field(feature, "track_seg_id")};
    if (!line[0].empty() || !line[1].empty()) {
      lines_ += std::exchange(gpx_line_, line) != line ? 1 : 0;
      point.line = lines_;
    }
  }

  /// KML lays features on the ground unless told otherwise, and its writers then put 0 for a
  /// height.
  static bool has_own_heights(OGRFeatureH feature, std::span<const FilePoint> points) {
    const std::string mode = text_of_field(feature, "altitudeMode");
    const auto is_raised = [](const FilePoint& point) { return point.position.z() != 0; };
    return mode.empty() ? std::ranges::any_of(points, is_raised) : mode == "absolute";
  }

  void add_record(OGRFeatureH feature) {
    std::vector<std::string>& record = file_.records.emplace_back();
    for (int field = 0; field < ogr().OGR_F_GetFieldCount(feature); ++field) {
      if (ogr().OGR_F_IsFieldSetAndNotNull(feature, field) == 0) {
        continue;
      }
      OGRFieldDefnH definition = ogr().OGR_F_GetFieldDefnRef(feature, field);
      const std::string name = ogr().OGR_Fld_GetNameRef(definition);
      if ((is_gpx_ && std::ranges::count(gpx_plumbing, name) > 0) ||
          (is_kml_ && std::ranges::count(kml_plumbing, name) > 0)) {
        continue;
      }
      const auto [entry, is_new] = columns_.try_emplace(name, file_.fields.size());
      if (is_new) {
        file_.fields.push_back(name);
      }
      record.resize(std::max(record.size(), entry->second + 1));
      std::string& text = record[entry->second];
      text = ogr().OGR_F_GetFieldAsString(feature, field);
      if (const OGRFieldType type = ogr().OGR_Fld_GetType(definition);
          type == OFTDate || type == OFTDateTime) {
        // Back to ISO 8601, as the file had it.
        std::ranges::replace(text, '/', '-');
        std::ranges::replace(text, ' ', 'T');
      }
    }
  }

  bool is_gpx_;
  bool is_kml_;
  PointFile file_;
  std::map<std::string, std::size_t> columns_;
  std::size_t lines_ = 0;
  std::array<std::string, 3>
      gpx_line_;  ///< The route, the track and the segment of the last vertex.
};

}  // namespace

PointFile read_with_ogr(Bytes bytes, std::string_view extension) {
  if (extension == ".gpx") {
    check_gpx_numbers({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  }
  PointGatherer gatherer(extension);
  with_gdal([&] {
    constexpr std::array<const char*, 6> drivers = {"GPX",    "GeoJSON", "GeoJSONSeq",
                                                    "LIBKML", "KML",     nullptr};
    const MemoryFile file(bytes, "points" + std::string(extension));
    const Dataset dataset(
        gdal().GDALOpenEx(file.name().c_str(), GDAL_OF_VECTOR, drivers.data(), nullptr, nullptr));
    for (int layer = 0; dataset && layer < ogr().GDALDatasetGetLayerCount(dataset.get()); ++layer) {
      gatherer.add_layer(ogr().GDALDatasetGetLayer(dataset.get(), layer));
    }
    // A driver hands over what it has read before an error, which would pass for the whole.
    if (const std::string cause = take_gdal_error(); !cause.empty()) {
      refuse_data("it cannot be read as GPX, GeoJSON or KML: ", cause);
    }
    if (!dataset) {
      refuse_data("it is not GPX, GeoJSON or KML, or it is damaged");
    }
  });
  return std::move(gatherer).finish();
}

}  // namespace terrain::detail
