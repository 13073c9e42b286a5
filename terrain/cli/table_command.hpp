// What the commands that add columns to a table have in common.
#pragma once

#include <string>
#include <vector>

#include "map.hpp"
#include "points/point_table.hpp"
#include "table/schema.hpp"

namespace terrain::cli {

struct TableArguments {
  std::string input = "-";
  std::string output = "-";
  ReadOptions read;
  WriteOptions write;
  unsigned threads = 0;  ///< 0 is one for each core.
};

struct TableCommand {
  InputSchema inputs;
  std::vector<OutputColumn> outputs;
  Query query;
  PointUse use = PointUse::each;
  /// For a query that carries state from row to row: it sees every block once and in order, and
  /// loads its own tiles with `Map::load_area`.
  bool sequential = false;
  /// It appends heights and reads none, so they stay in the map's unit whatever the table's is.
  bool gives_maps_heights = false;
};

/// Refuses an output whose name promises another format than a table.
void require_table_name(const std::string& output);

/// Streams the table through the query, and reports the misses on standard error.
void run_table_command(const Map& map, const TableArguments& arguments,
                       const TableCommand& command);

}  // namespace terrain::cli
