#include "io/readers/tiff_file.hpp"

#include <cstdio>

#include "io/refusal.hpp"

namespace terrain::detail {

TiffFile::TiffFile(ByteSource& source) : source_(source) {
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
      TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
  if (!options) {
    throw std::bad_alloc();
  }
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), on_error, this);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), on_warning, this);
  const auto no_write = [](thandle_t, void*, tmsize_t) -> tmsize_t { return -1; };
  const auto no_close = [](thandle_t) { return 0; };
  const auto size = [](thandle_t self) -> toff_t {
    return static_cast<TiffFile*>(self)->source_.size();
  };
  // "D" puts off reading the table of strips, whose length the header could make enormous.
  tiff_.reset(TIFFClientOpenExt("TIFF", "rmD", this, read, no_write, seek, no_close, size, nullptr,
                                nullptr, options.get()));
  check(tiff_ != nullptr);
  while ((field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) !=
             0 &&
         TIFFLastDirectory(get()) == 0) {
    check(TIFFReadDirectory(get()) != 0);
  }
}

bool TiffFile::go_to_mask() const {
  while (TIFFLastDirectory(get()) == 0) {
    check(TIFFReadDirectory(get()) != 0);
    const auto kind = field<std::uint32_t>(TIFFTAG_SUBFILETYPE);
    if ((kind & FILETYPE_REDUCEDIMAGE) == 0) {
      return (kind & FILETYPE_MASK) != 0;
    }
  }
  return false;
}

void TiffFile::check(bool succeeded) const {
  if (read_failure_) {
    std::rethrow_exception(read_failure_);
  }
  if (!succeeded || lost_data_) {
    const std::string cause = printable(complaint_.data());
    refuse_data("the TIFF file is damaged, or of a kind that is not supported",
                cause.empty() ? "" : ": ", cause);
  }
}

bool TiffFile::has_gis_tags() const {
  // The pixel scale, tie points, the matrix, geo keys, and GDAL's metadata and nodata value.
  constexpr auto gis_tags =
      std::to_array<std::uint32_t>({33550, 33922, 34264, 34735, 42112, 42113});
  for (int index = 0; index < TIFFGetTagListCount(get()); ++index) {
    if (std::ranges::count(gis_tags, TIFFGetTagListEntry(get(), index)) != 0) {
      return true;
    }
  }
  return false;
}

tmsize_t TiffFile::read(thandle_t self, void* into, tmsize_t count) noexcept {
  TiffFile& file = *static_cast<TiffFile*>(self);
  try {
    file.source_.read(file.position_,
                      {static_cast<std::byte*>(into), static_cast<std::size_t>(count)});
  } catch (...) {
    file.read_failure_ = std::current_exception();  // No exception may cross libtiff.
    return 0;
  }
  file.position_ += count;
  return count;
}

toff_t TiffFile::seek(thandle_t self, toff_t offset, int from) noexcept {
  TiffFile& file = *static_cast<TiffFile*>(self);
  if (from != SEEK_SET) {
    offset += from == SEEK_END ? file.source_.size() : file.position_;
  }
  file.position_ = offset;
  return offset;
}

int TiffFile::on_error(TIFF* /*tiff*/, void* self, const char* /*module*/, const char* format,
                       va_list arguments) noexcept {
  std::array<char, 256>& complaint = static_cast<TiffFile*>(self)->complaint_;
  std::vsnprintf(complaint.data(), complaint.size(), format, arguments);
  return 1;
}

/// libtiff only warns of some losses: a tag that it could not read, or pixels that it made up.
int TiffFile::on_warning(TIFF* tiff, void* self, const char* module, const char* format,
                         va_list arguments) noexcept {
  const std::string_view stage = module != nullptr ? module : "";
  const std::string_view message = format;
  const auto says = [&](std::string_view words) { return message.find(words) != message.npos; };
  TiffFile& file = *static_cast<TiffFile*>(self);
  if (!file.lost_data_ && (says("IO error") || says("Sanity check") || says("greater than file") ||
                           stage == "JPEGLib" || stage == "PackBitsDecode")) {
    file.lost_data_ = true;
    on_error(tiff, self, module, format, arguments);
  }
  return 1;
}

}  // namespace terrain::detail
