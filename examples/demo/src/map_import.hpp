// Turns a visitor's file into ground in metres, or tells what has to be asked first.
#pragma once

#include <string>
#include <terrain/grid.hpp>
#include <vector>

namespace demo {

/// What the visitor has said about a file. Empty or 0 where nothing has been asked.
struct MapAnswers {
  std::string colours = {};   ///< "terrain_rgb" or "terrarium", or the channel "r", "g" or "b".
  std::string raw_type = {};  ///< As `terrain::RawType` spells it.
  int raw_columns = 0;
  int raw_rows = 0;
  double width = 0;   ///< From west to east.
  double relief = 0;  ///< From the lowest point to the highest.
};

struct MapRefusal {
  std::string message;
  /// Any of "colours", "raw", "width" and "relief". With none, the file cannot be read here.
  std::vector<std::string> questions = {};
  MapAnswers suggested = {};
};

/// Y is up, as in three.js, and north is −z.
struct Landscape {
  terrain::Terrain map;
  double sea_level = 0;
  double snow_line = 0;
  std::string description;
};

terrain::Result<Landscape, MapRefusal> import_map(const std::string& bytes, const std::string& name,
                                                  const MapAnswers& answers);

}  // namespace demo
