#include "io/baked/atomic_file.hpp"

#include <fcntl.h>

#include <cerrno>
#include <random>
#include <string>
#include <system_error>

#include "io/refusal.hpp"

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace terrain::detail {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_write(const std::error_code& cause = {errno, std::generic_category()}) {
  refuse(ErrorCode::io, "cannot write it: ", cause.message());
}

#ifdef _WIN32
std::FILE* open_file(const fs::path& path, const fs::path& mode) {
  return _wfopen(path.c_str(), mode.c_str());
}
int flush_to_disk(std::FILE* file) { return _commit(_fileno(file)); }
#else
std::FILE* open_file(const fs::path& path, const char* mode) {
  return std::fopen(path.c_str(), mode);
}
int flush_to_disk(std::FILE* file) { return ::fsync(::fileno(file)); }
#endif

#if defined(__linux__) && defined(O_TMPFILE)
constexpr const char* open_files = "/proc/self/fd/";

/// Null if this file system has no such files, or if they could not be given a name later.
std::FILE* open_unnamed(const fs::path& folder) {
  const int descriptor = ::access(open_files, X_OK) == 0
                             ? ::open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666)
                             : -1;
  return descriptor < 0 ? nullptr : ::fdopen(descriptor, "wb");
}

int give_name(std::FILE* file, const fs::path& name) {
  const std::string link = open_files + std::to_string(::fileno(file));
  return ::linkat(AT_FDCWD, link.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW);
}
#else
std::FILE* open_unnamed(const fs::path& /*folder*/) { return nullptr; }
int give_name(std::FILE* /*file*/, const fs::path& /*name*/) { return -1; }
#endif

fs::path draft_beside(const fs::path& target) {
  std::random_device random;
  return target.parent_path() /
         (".terrain-" + std::to_string(random()) + std::to_string(random()) + ".part");
}

fs::path file_to_replace(fs::path path) {
  std::error_code failure;
  const fs::file_type type = fs::status(path, failure).type();
  if (path.empty() || type == fs::file_type::none) {
    refuse_write(failure);
  }
  if (type == fs::file_type::regular) {
    // A rename would get past the file's write protection.
    std::FILE* const earlier = open_file(path, "r+b");
    if (earlier == nullptr) {
      refuse_write();
    }
    std::fclose(earlier);
  } else if (type != fs::file_type::not_found) {
    refuse(ErrorCode::io, "cannot write it: it is not a regular file");
  }
  while (fs::is_symlink(path, failure)) {
    path = path.parent_path() / fs::read_symlink(path);
  }
  return fs::absolute(path);
}

}  // namespace

AtomicFile::AtomicFile(const fs::path& path)
    : target_(file_to_replace(path)), file_(open_unnamed(target_.parent_path())) {
  if (!file_) {
    draft_ = draft_beside(target_);
    file_.reset(open_file(draft_, "wb"));
  }
  if (!file_) {
    refuse_write();
  }
}

AtomicFile::~AtomicFile() {
  file_.reset();
  if (!draft_.empty()) {
    std::error_code ignored;
    fs::remove(draft_, ignored);
  }
}

void AtomicFile::write(std::span<const std::byte> bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) {
    refuse_write();
  }
}

void AtomicFile::rewind() {
  if (std::fseek(file_.get(), 0, SEEK_SET) != 0) {
    refuse_write();
  }
}

void AtomicFile::commit() {
  // Without this, a power cut could leave the new name on content that never reached the disk.
  if (std::fflush(file_.get()) != 0 || flush_to_disk(file_.get()) != 0) {
    refuse_write();
  }
  if (draft_.empty()) {
    draft_ = draft_beside(target_);
    if (give_name(file_.get(), draft_) != 0) {
      refuse_write();
    }
  }
  if (std::fclose(file_.release()) != 0) {
    refuse_write();
  }
  std::error_code failure;
  if (const fs::file_status earlier = fs::status(target_, failure); exists(earlier)) {
    fs::permissions(draft_, earlier.permissions(), failure);
  }
  fs::rename(draft_, target_, failure);
  if (failure) {
    refuse_write(failure);
  }
  draft_.clear();
}

}  // namespace terrain::detail
