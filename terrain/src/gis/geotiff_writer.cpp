// GDAL's thread may not write to a disk, so the file is made in GDAL's memory.
#include "gis/geotiff_writer.hpp"

#include <array>
#include <optional>

#include "gis/gdal.hpp"
#include "gis/local_files.hpp"
#include "io/georeferencing.hpp"
#include "io/refusal.hpp"

namespace terrain::detail {
namespace {

void require(bool succeeded) {
  if (const std::string cause = take_gdal_error(); !succeeded) {
    refuse_data("GDAL could not make the TIFF: ", cause);
  }
}

void set_place(GDALDatasetH file, const Layout& layout, const Georeference& place) {
  const double top =
      layout.origin_y + (layout.row_zero_on_top ? 0 : (layout.rows - 1) * layout.spacing_y);
  const double across = place.x.scale * layout.spacing_x;
  const double down = place.y.scale * layout.spacing_y * (layout.row_zero_on_top ? 1 : -1);
  // GDAL counts from a pixel's corner, even where pixels are points.
  std::array<double, 6> transform = {place.x.to_system(layout.origin_x) - across / 2,
                                     across,
                                     0,
                                     place.y.to_system(top) - down / 2,
                                     0,
                                     down};
  require(gdal().GDALSetMetadataItem(file, GDALMD_AREA_OR_POINT,
                                     place.pixel_is_area ? GDALMD_AOP_AREA : GDALMD_AOP_POINT,
                                     nullptr) == CE_None);
  require(gdal().GDALSetGeoTransform(file, transform.data()) == CE_None);
  if (!place.system.empty()) {
    require(gdal().GDALSetProjection(file, place.system.c_str()) == CE_None);
  }
}

}  // namespace

std::string write_geotiff(const Layout& layout, const NextRows& next_rows) {
  const Georeference place = georeference_of(layout);
  std::optional<MemoryFile> memory;
  Dataset file;
  with_gdal([&] {
    memory.emplace(Bytes(), "mask.tif");
    gdal().VSIUnlink(memory->name().c_str());
    GDALDriverH driver = gdal().GDALGetDriverByName("GTiff");
    require(driver != nullptr);
    const std::array<const char*, 3> options = {"COMPRESS=DEFLATE", "BIGTIFF=IF_SAFER", nullptr};
    file.reset(gdal().GDALCreate(driver, memory->name().c_str(), layout.columns, layout.rows, 1,
                                 GDT_Byte, const_cast<char**>(options.data())));
    require(file != nullptr);
    if (layout.georeference || layout.units == Units::degrees) {
      set_place(file.get(), layout, place);
    }
  });
  for (std::int32_t top = 0; top < layout.rows;) {
    // Not on GDAL's thread, which the caller may need for reading its map.
    const std::span<const std::uint8_t> rows = value_or_refuse(next_rows());
    const std::size_t count = rows.size() / layout.columns;
    if (count == 0 || count * layout.columns != rows.size() ||
        count > std::size_t{1} * (layout.rows - top)) {
      refuse_option("the picture must come in whole rows, as many as the map has");
    }
    const auto height = static_cast<int>(count);
    with_gdal([&] {
      require(gdal().GDALRasterIOEx(gdal().GDALGetRasterBand(file.get(), 1), GF_Write, 0, top,
                                    layout.columns, height, const_cast<std::uint8_t*>(rows.data()),
                                    layout.columns, height, GDT_Byte, 0, 0, nullptr) == CE_None);
      gdal().GDALFlushCache(file.get());
    });
    top += height;
  }
  std::string bytes;
  with_gdal([&] {
    gdal().GDALClose(file.release());
    vsi_l_offset size = 0;
    const GByte* const data = gdal().VSIGetMemFileBuffer(memory->name().c_str(), &size, FALSE);
    require(data != nullptr);
    bytes.assign(reinterpret_cast<const char*>(data), static_cast<std::size_t>(size));
    // A system that TIFF's keys cannot hold goes into a file beside it, which would be lost.
    if (gdal().VSIUnlink((memory->name() + ".aux.xml").c_str()) == 0) {
      refuse_data("a TIFF cannot hold the map's coordinate system, ", place.system_name,
                  "; write a PNG");
    }
  });
  return bytes;
}

}  // namespace terrain::detail
