// libtiff over a `ByteSource`, with its complaints kept and not printed.
#pragma once

#include <tiffio.h>

#include <cstdint>
#include <exception>
#include <memory>

#include "io/byte_source.hpp"

namespace terrain::detail {

class TiffFile {
 public:
  /// Stands at the first image that is neither a thumbnail nor a mask.
  explicit TiffFile(ByteSource& source);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  TIFF* get() const { return tiff_.get(); }
  const ByteSource& source() const { return source_; }

  /// Moves on to this image's full-size mask. If there is none, the place is left undefined.
  bool go_to_mask() const;

  /// Refuses the file if `succeeded` is false, or if libtiff passed over something it could not
  /// read.
  void check(bool succeeded) const;

  /// A standard tag's value, or its default, or else 0.
  template <class T>
  T field(std::uint32_t tag) const {
    T value = 0;
    TIFFGetFieldDefaulted(get(), tag, &value);
    return value;
  }

  /// Whether this image has a tag of GeoTIFF's or of GDAL's.
  bool has_gis_tags() const;

 private:
  static tmsize_t read(thandle_t self, void* into, tmsize_t count) noexcept;
  static toff_t seek(thandle_t self, toff_t offset, int from) noexcept;
  static int on_error(TIFF* tiff, void* self, const char* module, const char* format,
                      va_list arguments) noexcept;
  static int on_warning(TIFF* tiff, void* self, const char* module, const char* format,
                        va_list arguments) noexcept;

  ByteSource& source_;
  std::uint64_t position_ = 0;
  std::exception_ptr read_failure_;
  std::array<char, 256> complaint_{};
  bool lost_data_ = false;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

}  // namespace terrain::detail
