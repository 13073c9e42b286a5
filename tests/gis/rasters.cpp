#include "gis/rasters.hpp"

#include <cpl_conv.h>
#include <gdal.h>
#include <ogr_srs_api.h>

#include <array>
#include <cmath>
#include <map>
#include <memory>

#include "terrain/surface.hpp"

namespace terrain::test {
namespace {

using System = std::unique_ptr<void, decltype(&OSRRelease)>;

void require(bool succeeded) {
  if (!succeeded) {
    throw std::runtime_error(std::string("GDAL failed: ") + CPLGetLastErrorMsg());
  }
}

System system_of(const std::string& text) {
  System system(OSRNewSpatialReference(nullptr), OSRRelease);
  require(OSRSetFromUserInput(system.get(), text.c_str()) == OGRERR_NONE);
  OSRSetAxisMappingStrategy(system.get(), OAMS_TRADITIONAL_GIS_ORDER);
  return system;
}

void fill(GDALRasterBandH band, const RasterSpec& spec, const HeightAt& value) {
  std::vector<double> values;
  for (int row = spec.rows - 1; row >= 0; --row) {
    for (int column = 0; column < spec.columns; ++column) {
      values.push_back(
          value(spec.first.x + column * spec.spacing.x, spec.first.y + row * spec.spacing.y));
    }
  }
  require(GDALRasterIO(band, GF_Write, 0, 0, spec.columns, spec.rows, values.data(), spec.columns,
                       spec.rows, GDT_Float64, 0, 0) == CE_None);
}

void add_palette(GDALRasterBandH band) {
  GDALColorTableH colours = GDALCreateColorTable(GPI_RGB);
  const GDALColorEntry white = {255, 255, 255, 255};
  const GDALColorEntry black = {0, 0, 0, 255};
  GDALCreateColorRamp(colours, 0, &white, 255, &black);
  GDALSetRasterColorTable(band, colours);
  GDALDestroyColorTable(colours);
}

void register_drivers() {
  if (GDALGetDriverCount() == 0) {
    GDALAllRegister();
  }
}

}  // namespace

double tilted(double x, double y) { return 100 + (x - 500005) + (y - 4000005) / 10; }

Origin transformed(const std::string& from, const std::string& to, Origin point) {
  static std::map<std::string, std::shared_ptr<void>> known;
  std::shared_ptr<void>& transform = known[from + " to " + to];
  if (!transform) {
    transform.reset(OCTNewCoordinateTransformation(system_of(from).get(), system_of(to).get()),
                    OCTDestroyCoordinateTransformation);
  }
  require(OCTTransform(transform.get(), 1, &point.x, &point.y, nullptr) != 0);
  return point;
}

Origin on_map(const Terrain& map, const std::string& system, Origin point) {
  EXPECT_EQ(
      *sound(CoordinateTransform::onto(map.layout(), system)).forward({&point.x, 1}, {&point.y, 1}),
      0U);
  return point;
}

double height_of(const Terrain& map, Origin point) {
  return height_at(map, point.x, point.y).value_or(NAN);
}

const char* netcdf_if_installed() {
  register_drivers();
  return GDALGetDriverByName("netCDF") != nullptr ? "netCDF" : "HFA";
}

Path WithRasters::write(const std::string& name, const RasterSpec& spec) const {
  register_drivers();
  create_directories(path(name).parent_path());
  const std::shared_ptr<void> draft(
      GDALCreate(GDALGetDriverByName("MEM"), "", spec.columns, spec.rows, 1,
                 GDALGetDataTypeByName(spec.type.c_str()), nullptr),
      GDALClose);
  std::array<double, 6> place = {spec.first.x - spec.spacing.x / 2,
                                 spec.spacing.x,
                                 0,
                                 spec.first.y + (spec.rows - 0.5) * spec.spacing.y,
                                 0,
                                 -spec.spacing.y};
  GDALSetGeoTransform(draft.get(), place.data());
  if (!spec.system.empty()) {
    GDALSetSpatialRef(draft.get(), system_of(spec.system).get());
  }
  if (spec.pixel_is_point) {
    GDALSetMetadataItem(draft.get(), GDALMD_AREA_OR_POINT, GDALMD_AOP_POINT, nullptr);
  }
  GDALRasterBandH band = GDALGetRasterBand(draft.get(), 1);
  fill(band, spec, spec.height ? spec.height : tilted);
  GDALSetRasterUnitType(band, spec.height_unit.c_str());
  if (spec.nodata) {
    GDALSetRasterNoDataValue(band, *spec.nodata);
  }
  if (spec.mask) {
    GDALCreateDatasetMaskBand(draft.get(), GMF_PER_DATASET);
    fill(GDALGetMaskBand(band), spec, spec.mask);
  }
  if (spec.has_palette) {
    add_palette(band);
  }
  std::vector<const char*> options = spec.options;
  options.push_back(nullptr);
  CPLPushErrorHandler(CPLQuietErrorHandler);
  GDALDatasetH file =
      GDALCreateCopy(GDALGetDriverByName(spec.driver.c_str()), path(name).string().c_str(),
                     draft.get(), 0, options.data(), nullptr, nullptr);
  CPLPopErrorHandler();
  require(file != nullptr);
  GDALClose(file);
  return path(name);
}

Path WithRasters::write_text(const std::string& name, const std::string& text) const {
  create_directories(path(name).parent_path());
  std::ofstream(path(name), std::ios::binary) << text;
  return path(name);
}

Path WithRasters::pack(const std::string& name, const std::vector<Path>& files) const {
  create_directories(path(name).parent_path());
  for (const Path& file : files) {
    const std::string member = name.ends_with(".gz")
                                   ? "/vsigzip/" + path(name).string()
                                   : "/vsizip/" + (path(name) / "inner" / file.filename()).string();
    require(CPLCopyFile(member.c_str(), file.string().c_str()) == 0);
  }
  return path(name);
}

}  // namespace terrain::test
