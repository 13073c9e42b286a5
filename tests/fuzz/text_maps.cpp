// Fuzzes the readers of ESRI ASCII grids and PGM.
#include "fuzz/map_trial.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using enum terrain::MapFormat;
  return terrain::test::try_map({data, size}, {asc, pgm});
}
