// Fuzzes the readers of images and headerless files, and the checks in front of stb_image.
#include "fuzz/map_trial.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using enum terrain::MapFormat;
  return terrain::test::try_map({data, size}, {png, jpeg, bmp, tga, hdr, raw, hgt});
}
