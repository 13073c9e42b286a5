#include "system/file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "failure.hpp"

#ifdef _WIN32
#include <io.h>
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>
#else
#include <poll.h>
#include <unistd.h>
#endif

namespace terrain::cli {
namespace {

/// Windows counts the bytes of one call in 32 bits.
unsigned capped_count(std::size_t bytes) {
  return static_cast<unsigned>(std::min<std::size_t>(bytes, 1U << 30));
}

#ifdef _WIN32

using FileStatus = struct _stat64;

int open_path(const std::filesystem::path& path, int flags) {
  return _wopen(path.c_str(), flags | O_BINARY);
}

void prepare_standard_stream(int descriptor) { _setmode(descriptor, O_BINARY); }

int read_status(int descriptor, FileStatus& status) { return _fstat64(descriptor, &status); }

bool should_retry(int /*descriptor*/, bool /*writing*/) { return false; }

#else

using FileStatus = struct stat;

int open_path(const std::filesystem::path& path, int flags) {
  return ::open(path.c_str(), flags | O_CLOEXEC);
}

void prepare_standard_stream([[maybe_unused]] int descriptor) {
#ifdef F_SETPIPE_SZ
  // A pipe that holds whole blocks spares both ends most of their waiting.
  ::fcntl(descriptor, F_SETPIPE_SZ, 1 << 20);
#endif
}

int read_status(int descriptor, FileStatus& status) { return ::fstat(descriptor, &status); }

/// A parent process may have handed us a stream that does not block.
bool should_retry(int descriptor, bool writing) {
  if (errno != EAGAIN) {
    return errno == EINTR;
  }
  pollfd request{descriptor, static_cast<short>(writing ? POLLOUT : POLLIN), 0};
  ::poll(&request, 1, -1);
  return true;
}

#endif

std::optional<FileStatus> regular_status(int descriptor) {
  FileStatus status{};
  if (read_status(descriptor, status) != 0 || (status.st_mode & S_IFMT) != S_IFREG) {
    return std::nullopt;
  }
  return status;
}

[[noreturn]] void fail_with_errno(const std::string& name, const char* action) {
  const std::string cause = std::generic_category().message(errno);
  throw Failure(name + ": cannot " + action + ": " + cause);
}

}  // namespace

std::filesystem::path path_of(std::string_view name) {
  return std::u8string(name.begin(), name.end());
}

std::string text_of(const std::filesystem::path& path) {
  const std::u8string name = path.u8string();
  return {name.begin(), name.end()};
}

File::File(int descriptor, std::string name, bool owned)
    : descriptor_(descriptor), name_(std::move(name)), owned_(owned) {}

File::File(File&& other) noexcept
    : descriptor_(other.descriptor_),
      name_(std::move(other.name_)),
      owned_(std::exchange(other.owned_, false)) {}

File::~File() {
  if (owned_) {
    ::close(descriptor_);
  }
}

File File::for_reading(const std::string& name) {
  if (name == "-") {
    prepare_standard_stream(0);
    return {0, "standard input", false};
  }
  const int descriptor = open_path(path_of(name), O_RDONLY);
  if (descriptor < 0) {
    fail_with_errno(name, "open");
  }
  return {descriptor, name, true};
}

File File::for_appending(const std::string& name) {
  if (name == "-") {
    prepare_standard_stream(1);
    return {1, "standard output", false};
  }
  const int descriptor = open_path(path_of(name), O_WRONLY | O_APPEND);
  if (descriptor < 0) {
    fail_with_errno(name, "write");
  }
  return {descriptor, name, true};
}

File File::standard_error() { return {2, "standard error", false}; }

bool File::is_terminal() const { return ::isatty(descriptor_) != 0; }

std::optional<std::uint64_t> File::size() const {
  const auto status = regular_status(descriptor_);
  return status ? std::optional<std::uint64_t>(status->st_size) : std::nullopt;
}

std::optional<FileIdentity> File::identity() const {
#ifdef _WIN32
  BY_HANDLE_FILE_INFORMATION info{};
  if (!size() ||
      !GetFileInformationByHandle(reinterpret_cast<HANDLE>(_get_osfhandle(descriptor_)), &info)) {
    return std::nullopt;
  }
  return FileIdentity{info.dwVolumeSerialNumber,
                      std::uint64_t{info.nFileIndexHigh} << 32 | info.nFileIndexLow};
#else
  const auto status = regular_status(descriptor_);
  if (!status) {
    return std::nullopt;
  }
  return FileIdentity{static_cast<std::uint64_t>(status->st_dev), status->st_ino};
#endif
}

std::optional<FileIdentity> identity_of(const std::filesystem::path& path) {
  // Opening a pipe would wait for its other end.
  std::error_code absent;
  const int descriptor = is_regular_file(path, absent) ? open_path(path, O_RDONLY) : -1;
  return descriptor < 0 ? std::nullopt : File(descriptor, {}, true).identity();
}

std::size_t File::read_some(std::span<char> bytes) {
  for (;;) {
    const auto count = ::read(descriptor_, bytes.data(), capped_count(bytes.size()));
    if (count >= 0) {
      return static_cast<std::size_t>(count);
    }
    if (!should_retry(descriptor_, false)) {
      fail_with_errno(name_, "read");
    }
  }
}

bool File::is_ready_within([[maybe_unused]] std::chrono::milliseconds patience) const {
#ifdef _WIN32
  return size().has_value();
#else
  pollfd request{descriptor_, POLLIN, 0};
  return ::poll(&request, 1, static_cast<int>(patience.count())) > 0;
#endif
}

void File::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const auto count = ::write(descriptor_, bytes.data(), capped_count(bytes.size()));
    if (count >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(count));
    } else if (errno == EPIPE) {
      throw ClosedPipe();
    } else if (!should_retry(descriptor_, true)) {
      fail_with_errno(name_, "write");
    }
  }
}

void File::close() {
  if (std::exchange(owned_, false) && ::close(descriptor_) != 0) {
    fail_with_errno(name_, "write");
  }
}

}  // namespace terrain::cli
