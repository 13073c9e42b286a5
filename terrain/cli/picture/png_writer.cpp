#include "picture/png_writer.hpp"

#include <zlib.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <new>

namespace {

/// Makes smaller files than stb's own deflate. stb frees the result.
unsigned char* deflate_with_zlib(unsigned char* bytes, int size, int* packed_size, int /*level*/) {
  constexpr int level = 4;
  uLongf room = compressBound(size);
  auto* const packed = static_cast<unsigned char*>(std::malloc(room));
  if (packed == nullptr || compress2(packed, &room, bytes, size, level) != Z_OK) {
    std::free(packed);
    return nullptr;
  }
  *packed_size = static_cast<int>(room);
  return packed;
}

}  // namespace

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#define STBIW_ZLIB_COMPRESS deflate_with_zlib
#include <stb_image_write.h>

namespace terrain::cli {

std::string png_of(const Picture& picture) {
  std::vector<unsigned char> pixels(4 * picture.values().size());
  unsigned char* out = pixels.data();
  for (const Colour& colour : picture.values()) {
    for (const float channel : {colour.red, colour.green, colour.blue, colour.alpha}) {
      *out++ = static_cast<unsigned char>(std::clamp(channel + 0.5F, 0.0F, 255.0F));
    }
  }
  // Trying all five filters on every row gains nothing on shaded ground.
  constexpr int paeth_filter = 4;
  stbi_write_force_png_filter = paeth_filter;
  int size = 0;
  const std::unique_ptr<unsigned char, void (*)(void*)> png(
      stbi_write_png_to_mem(pixels.data(), 0, picture.width(), picture.height(), 4, &size),
      std::free);
  if (!png) {
    throw std::bad_alloc();
  }
  return {png.get(), png.get() + size};
}

}  // namespace terrain::cli
