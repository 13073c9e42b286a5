#include "io/byte_source.hpp"

#include <cerrno>
#include <system_error>

#include "io/refusal.hpp"

namespace terrain::detail {
namespace {

[[noreturn]] void refuse_with_errno(std::string_view action) {
  refuse(ErrorCode::io, "cannot ", action, " it: ", std::generic_category().message(errno));
}

std::string last_component(std::string_view name) {
  return lower_case(name.substr(name.find_last_of("/\\") + 1));
}

}  // namespace

std::string path_text(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

std::filesystem::path path_from_text(const std::string& text) {
  return std::u8string(text.begin(), text.end());
}

bool is_member(std::string_view gdal_name) {
  return gdal_name.starts_with("/vsizip/") || gdal_name.starts_with("/vsigzip/") ||
         gdal_name.starts_with("/vsitar/");
}

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& letter : lowered) {
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  return lowered;
}

ByteSource::ByteSource(const std::filesystem::path& path, std::uint64_t longest_pipe)
    : file_name_(last_component(path_text(path))) {
  std::error_code failure;
  const std::filesystem::file_status status = std::filesystem::status(path, failure);
  if (failure) {
    refuse(ErrorCode::io, "cannot open it: ", failure.message());
  }
  if (!is_regular_file(status) && !is_fifo(status)) {
    refuse(ErrorCode::io, "it is a ", is_directory(status) ? "directory" : "device",
           ", not a map file");
  }
  file_.open(path, std::ios::binary);
  if (!file_) {
    refuse_with_errno("open");
  }
  if (is_fifo(status)) {
    drain_pipe(longest_pipe);
  } else {
    size_ = std::filesystem::file_size(path);
    gdal_name_ = path_text(absolute(path));
  }
}

ByteSource::ByteSource(Bytes bytes, std::string_view name)
    : file_name_(last_component(name)), size_(bytes.size()), memory_(bytes) {}

ByteSource::ByteSource(Buffer<std::byte> bytes, const std::string& member)
    : gdal_name_(member),
      file_name_(last_component(member)),
      size_(bytes.size()),
      held_(std::move(bytes)),
      memory_(held_) {
  if (file_name_.ends_with(".gz")) {
    file_name_.resize(file_name_.rfind('.'));
  }
}

void ByteSource::drain_pipe(std::uint64_t longest) {
  constexpr std::size_t step = std::size_t{1} << 16;
  while (file_) {
    if (size_ > longest) {
      refuse(ErrorCode::too_large, "the pipe holds over ", longest, " bytes; save it as a file");
    }
    held_.resize(static_cast<std::size_t>(size_) + step);
    file_.read(reinterpret_cast<char*>(held_.data() + size_), step);
    size_ += static_cast<std::uint64_t>(file_.gcount());
  }
  if (file_.bad()) {
    refuse_with_errno("read");
  }
  file_.close();
  memory_ = Bytes(held_).first(static_cast<std::size_t>(size_));
}

std::string_view ByteSource::extension() const {
  return std::string_view(file_name_).substr(std::min(file_name_.rfind('.'), file_name_.size()));
}

void ByteSource::require(std::uint64_t bytes) const {
  if (size_ < bytes) {
    refuse_data("the file is truncated: it has ", size_, " bytes and needs at least ", bytes);
  }
}

void ByteSource::read(std::uint64_t offset, std::span<std::byte> into) {
  require(offset);  // First, so that the next sum cannot wrap.
  require(offset + into.size());
  if (!file_.is_open()) {
    std::copy_n(memory_.data() + offset, into.size(), into.data());
    return;
  }
  if (offset != position_ || !file_) {
    file_.clear();
    file_.seekg(static_cast<std::streamoff>(offset));
  }
  file_.read(reinterpret_cast<char*>(into.data()), static_cast<std::streamsize>(into.size()));
  if (file_.eof()) {
    refuse(ErrorCode::io, "the file was truncated while it was being read");
  }
  if (!file_) {
    refuse_with_errno("read");
  }
  position_ = offset + into.size();
}

std::string ByteSource::head(std::size_t count) {
  std::string text(static_cast<std::size_t>(std::min<std::uint64_t>(count, size_)), '\0');
  read(0, std::as_writable_bytes(std::span(text)));
  return text;
}

Bytes ByteSource::whole() {
  if (file_.is_open()) {
    held_.resize(static_cast<std::size_t>(size_));
    read(0, held_);
    file_.close();
    memory_ = held_;
  }
  return memory_;
}

}  // namespace terrain::detail
