#include "io/baked/zstd_frames.hpp"

#include <zstd.h>

#include <new>

namespace terrain::detail {

void FrameWriter::append(Bytes content, Effort effort, Buffer<std::byte>& out) {
  if (!context_) {
    context_.reset(ZSTD_createCCtx(), ZSTD_freeCCtx);
  }
  const std::size_t start = out.size();
  const std::size_t room = ZSTD_compressBound(content.size());
  out.resize(start + room);
  const int level = effort == Effort::quick ? 1 : 9;
  const std::size_t size = context_ ? ZSTD_compressCCtx(context_.get(), &out[start], room,
                                                        content.data(), content.size(), level)
                                    : 0;
  // With room for the worst case, only memory can be lacking.
  if (size == 0 || ZSTD_isError(size) != 0) {
    throw std::bad_alloc();
  }
  out.resize(start + size);
}

bool FrameReader::take(Bytes& in, std::span<std::byte> content) {
  if (!context_) {
    context_.reset(ZSTD_createDCtx(), ZSTD_freeDCtx);
  }
  if (!context_) {
    throw std::bad_alloc();
  }
  // The magic number keeps out the formats of Zstandard's drafts, which only some builds read.
  if (in.size() < sizeof(std::uint32_t) ||
      little_endian<std::uint32_t>(in, 0) != ZSTD_MAGICNUMBER ||
      ZSTD_getFrameContentSize(in.data(), in.size()) != content.size()) {
    return false;
  }
  const std::size_t size = ZSTD_findFrameCompressedSize(in.data(), in.size());
  if (ZSTD_isError(size) != 0 || ZSTD_decompressDCtx(context_.get(), content.data(), content.size(),
                                                     in.data(), size) != content.size()) {
    return false;
  }
  in = in.subspan(size);
  return true;
}

}  // namespace terrain::detail
