#include "terrain/atomic_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdio>
#include <random>
#include <string>
#include <system_error>
#include <utility>

#include "io/refusal.hpp"

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace terrain {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_write(const std::error_code& cause = {errno, std::generic_category()}) {
  detail::refuse(ErrorCode::io, "cannot write it: ", cause.message());
}

#ifdef _WIN32
std::FILE* open_existing(const fs::path& path) { return _wfopen(path.c_str(), L"ab"); }

/// The C runtime that MinGW links has no mode "x".
std::FILE* create_new(const fs::path& path) {
  const int descriptor =
      _wopen(path.c_str(), _O_CREAT | _O_EXCL | _O_WRONLY | _O_BINARY, _S_IREAD | _S_IWRITE);
  return descriptor < 0 ? nullptr : _fdopen(descriptor, "wb");
}

int flush_to_disk(std::FILE* file) { return _commit(_fileno(file)); }
int flush_folder(const fs::path& /*folder*/) { return 0; }
void copy_access_rights(const fs::path& /*from*/, std::FILE* /*to*/) {}
#else
std::FILE* open_existing(const fs::path& path) { return std::fopen(path.c_str(), "ab"); }
std::FILE* create_new(const fs::path& path) { return std::fopen(path.c_str(), "wbx"); }
int flush_to_disk(std::FILE* file) { return ::fsync(::fileno(file)); }

/// Returns an error number. A folder that we may not read, or that its file system cannot flush,
/// is no error.
int flush_folder(const fs::path& folder) {
  const int descriptor = ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) {
    return 0;
  }
  const int cause = ::fsync(descriptor) == 0 ? 0 : errno;
  ::close(descriptor);
  return cause == EINVAL || cause == ENOTSUP ? 0 : cause;
}

/// As far as the file system and our rights allow.
void copy_access_rights(const fs::path& from, std::FILE* to) {
  struct stat status {};
  if (::stat(from.c_str(), &status) != 0) {
    return;
  }
  if (::fchown(::fileno(to), status.st_uid, status.st_gid) != 0) {
    [[maybe_unused]] const int result = ::fchown(::fileno(to), ::geteuid(), status.st_gid);
  }
  ::fchmod(::fileno(to), status.st_mode & ~S_IFMT);
}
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
    std::FILE* const earlier = open_existing(path);
    if (earlier == nullptr) {
      refuse_write();
    }
    std::fclose(earlier);
  } else if (type != fs::file_type::not_found) {
    detail::refuse(ErrorCode::io, "cannot write it: it is not a regular file");
  }
  while (fs::is_symlink(path, failure)) {
    path = path.parent_path() / fs::read_symlink(path);
  }
  return fs::absolute(path);
}

}  // namespace

class AtomicFile::Draft {
 public:
  Draft(const fs::path& path, std::string name)
      : name_(std::move(name)),
        target_(file_to_replace(path)),
        file_(open_unnamed(target_.parent_path())) {
    if (!file_) {
      path_ = draft_beside(target_);
      file_.reset(create_new(path_));
    }
    if (!file_) {
      refuse_write();
    }
    // Before any content, which may be private.
    copy_access_rights(target_, file_.get());
  }

  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  ~Draft() {
    file_.reset();
    if (!path_.empty()) {
      std::error_code ignored;
      fs::remove(path_, ignored);
    }
  }

  const fs::path& path() const { return path_; }

  /// A step that fails closes the draft, so that a file with a gap can never be committed.
  template <class Step>
  Result<void> attempt(Step step) noexcept {
    Result<void> result = detail::reporting(name_, [&]() -> Result<void> {
      if (!file_) {
        detail::refuse(ErrorCode::io, "cannot write it: it has failed, or been committed");
      }
      step(file_.get());
      return {};
    });
    if (!result) {
      file_.reset();
    }
    return result;
  }

  void replace_target() {
    // Without this, a power cut could leave the new name on content that never reached the disk.
    if (std::fflush(file_.get()) != 0 || flush_to_disk(file_.get()) != 0) {
      refuse_write();
    }
    if (path_.empty()) {
      fs::path name = draft_beside(target_);
      if (give_name(file_.get(), name) != 0) {
        refuse_write();
      }
      path_ = std::move(name);
    }
    if (std::fclose(file_.release()) != 0) {
      refuse_write();
    }
    std::error_code failure;
    fs::rename(path_, target_, failure);
    if (failure) {
      refuse_write(failure);
    }
    path_.clear();
    if (const int cause = flush_folder(target_.parent_path()); cause != 0) {
      refuse_write({cause, std::generic_category()});
    }
  }

 private:
  struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  std::string name_;  ///< As the caller spelled it, for messages.
  fs::path target_;
  fs::path path_;  ///< Empty while the draft has no name.
  std::unique_ptr<std::FILE, Closer> file_;
};

AtomicFile::AtomicFile(std::unique_ptr<Draft> draft) noexcept : draft_(std::move(draft)) {}
AtomicFile::AtomicFile(AtomicFile&& other) noexcept = default;
AtomicFile& AtomicFile::operator=(AtomicFile&& other) noexcept = default;
AtomicFile::~AtomicFile() = default;

Result<AtomicFile> AtomicFile::open(const fs::path& path) noexcept {
  return detail::reporting_path(path, [&](const std::string& name) -> Result<AtomicFile> {
    return AtomicFile(std::make_unique<Draft>(path, name));
  });
}

Result<void> AtomicFile::write(std::span<const std::byte> bytes) noexcept {
  return draft_->attempt([&](std::FILE* file) {
    if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file) != bytes.size()) {
      refuse_write();
    }
  });
}

Result<void> AtomicFile::rewind() noexcept {
  return draft_->attempt([](std::FILE* file) {
    if (std::fseek(file, 0, SEEK_SET) != 0) {
      refuse_write();
    }
  });
}

Result<void> AtomicFile::commit() noexcept {
  return draft_->attempt([&](std::FILE* /*file*/) { draft_->replace_target(); });
}

const fs::path& AtomicFile::draft_path() const noexcept { return draft_->path(); }

}  // namespace terrain
