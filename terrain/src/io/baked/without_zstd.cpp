// Stands in for zstd_frames.cpp in a build without Zstandard.
#include "io/baked/zstd_frames.hpp"
#include "io/refusal.hpp"

namespace terrain::detail {

// NOLINTBEGIN(readability-convert-member-functions-to-static)
void FrameWriter::append(Bytes /*content*/, Effort /*effort*/, Buffer<std::byte>& /*out*/) {
  refuse_option("this build has no Zstandard to compress with; ", "ask for an uncompressed file");
}

bool FrameReader::take(Bytes& /*in*/, std::span<std::byte> /*content*/) {
  refuse_data("the file is compressed, and this build has no Zstandard; ",
              "convert it with terrain bake --uncompressed");
}
// NOLINTEND(readability-convert-member-functions-to-static)

}  // namespace terrain::detail
