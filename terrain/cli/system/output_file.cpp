#include "system/output_file.hpp"

#include <atomic>
#include <csignal>
#include <random>
#include <system_error>

#include "failure.hpp"

#ifndef _WIN32
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace terrain::cli {
namespace {

namespace fs = std::filesystem;

std::atomic<const fs::path::value_type*> draft_to_discard = nullptr;

/// The regular file, present or not, that `path` leads to. Nothing if it leads to anything else,
/// or to a stream that is open already, as /dev/stdout does.
std::optional<fs::path> replaceable_file(fs::path path) {
  std::error_code ignored;
  const fs::file_type type = fs::status(path, ignored).type();
  if (type != fs::file_type::regular && type != fs::file_type::not_found) {
    return std::nullopt;
  }
  for (;;) {
    const fs::path folder = fs::weakly_canonical(fs::absolute(path).parent_path(), ignored);
    if (folder == "/dev/fd" || folder.generic_u8string().starts_with(u8"/proc/")) {
      return std::nullopt;
    }
    if (!fs::is_symlink(path, ignored)) {
      return path;
    }
    path = folder / fs::read_symlink(path);
  }
}

/// As far as the file system and our rights allow.
void copy_access_rights(const fs::path& from, const fs::path& to) {
#ifndef _WIN32
  struct stat status {};
  if (::stat(from.c_str(), &status) == 0 &&
      ::chown(to.c_str(), status.st_uid, status.st_gid) != 0) {
    [[maybe_unused]] const int result = ::chown(to.c_str(), ::geteuid(), status.st_gid);
  }
#endif
  std::error_code ignored;
  fs::permissions(to, fs::status(from, ignored).permissions(), ignored);
}

}  // namespace

OutputFile::OutputFile(const std::string& name) {
  if (name.empty()) {
    throw Failure("the output's name is empty", ExitStatus::bad_usage);
  }
  if (const auto target = name == "-" ? std::nullopt : replaceable_file(path_of(name))) {
    target_ = *target;
    open_draft(name);
  } else {
    file_.emplace(File::for_appending(name));
  }
}

void OutputFile::open_draft(const std::string& name) {
  const bool replaces = fs::exists(target_);
  if (replaces) {
    // A rename would get past the file's write protection.
    File::for_appending(name).close();
  }
  std::random_device random;
  while (!file_) {
    draft_ = target_.parent_path() / (".terrain-" + std::to_string(random()) + ".part");
    if (auto created = File::create(draft_, name)) {
      file_.emplace(std::move(*created));
    }
  }
  draft_to_discard = draft_.c_str();
  if (replaces) {
    copy_access_rights(target_, draft_);
  }
}

OutputFile::~OutputFile() {
  if (!draft_.empty()) {
    file_.reset();
    std::error_code ignored;
    fs::remove(draft_, ignored);
    draft_to_discard = nullptr;
  }
}

void OutputFile::commit() {
  file_->close();
  if (draft_.empty()) {
    return;
  }
  std::error_code error;
  fs::rename(draft_, target_, error);
  if (error) {
    throw Failure(file_->name() + ": cannot write: " + error.message());
  }
  draft_to_discard = nullptr;
  draft_.clear();
}

void handle_signals() {
#ifndef _WIN32
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  const auto discard_and_die = [](int number) {
    if (const char* draft = draft_to_discard) {
      ::unlink(draft);
    }
    std::signal(number, SIG_DFL);
    std::raise(number);
  };
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    // What `nohup` has switched off stays off.
    if (std::signal(number, discard_and_die) == SIG_IGN) {
      std::signal(number, SIG_IGN);
    }
  }
#endif
}

}  // namespace terrain::cli
