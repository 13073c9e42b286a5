// Fuzzes what we make of the tags, blocks and channels of TIFF and OpenEXR.
#include "fuzz/map_trial.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using enum terrain::MapFormat;
  return terrain::test::try_map({data, size}, {tiff, exr});
}
