// Georeferenced files, written by GDAL into a folder that goes with the test.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "io/scratch_file.hpp"
#include "terrain/coordinates.hpp"
#include "terrain/load.hpp"

namespace terrain::test {

using Path = std::filesystem::path;
using HeightAt = std::function<double(double x, double y)>;

/// By default, pixels of 10 m in UTM zone 12N, whose heights are `tilted`.
struct RasterSpec {
  std::string system = "EPSG:32612";
  Origin first = {500005, 4000005};  ///< The south-western sample.
  Spacing spacing = 10;
  int columns = 4;
  int rows = 4;
  HeightAt height = {};
  std::string height_unit = {};
  std::string driver = "GTiff";
  std::string type = "Float32";
  std::vector<const char*> options = {};
  std::optional<double> nodata = std::nullopt;
  bool pixel_is_point = false;
  HeightAt mask = {};
  bool has_palette = false;  ///< From white down to black.
};

/// "netCDF", or another driver where GDAL lacks that plug-in, as conda-forge's newest does.
const char* netcdf_if_installed();

/// 100 at the default first sample, and rising by 1 a metre eastwards and by 0.1 northwards.
double tilted(double x, double y);

/// By the test's own GDAL, with the easting or the longitude first.
Origin transformed(const std::string& from, const std::string& to, Origin point);

template <class T>
T sound(Result<T> result) {
  if (!result) {
    throw std::runtime_error(result.error().message);
  }
  if constexpr (!std::is_void_v<T>) {
    return std::move(*result);
  }
}

/// Where a point of some system is on a map.
Origin on_map(const Terrain& map, const std::string& system, Origin point);
/// NaN for a miss.
double height_of(const Terrain& map, Origin point);

class WithRasters : public testing::Test {
 protected:
  Path path(const std::string& name) const { return anchor_.path().parent_path() / name; }
  Path write(const std::string& name, const RasterSpec& spec = {}) const;
  Path write_text(const std::string& name, const std::string& text) const;
  /// Copies files into a zip archive, or one file into a .gz file.
  Path pack(const std::string& name, const std::vector<Path>& files) const;

 private:
  ScratchFile anchor_{".anchor"};
};

}  // namespace terrain::test
