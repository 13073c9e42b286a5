#include "system/output.hpp"

#include <atomic>
#include <csignal>
#include <system_error>

#include "failure.hpp"

#ifndef _WIN32
#include <unistd.h>
#endif

namespace terrain::cli {
namespace {

namespace fs = std::filesystem;

std::atomic<const fs::path::value_type*> draft_to_discard = nullptr;

/// Whether `path` leads to a regular file, present or not, and not to a stream that is open
/// already, as /dev/stdout does.
bool is_replaceable(fs::path path) {
  std::error_code ignored;
  const fs::file_type type = fs::status(path, ignored).type();
  if (type != fs::file_type::regular && type != fs::file_type::not_found) {
    return false;
  }
  for (;;) {
    const fs::path folder = fs::weakly_canonical(fs::absolute(path).parent_path(), ignored);
    if (folder == "/dev/fd" || folder.generic_u8string().starts_with(u8"/proc/")) {
      return false;
    }
    if (!fs::is_symlink(path, ignored)) {
      return true;
    }
    path = folder / fs::read_symlink(path);
  }
}

[[noreturn]] void refuse_to_replace(const std::string& output, const std::string& input) {
  throw Failure(output + ": the output would replace the input " + input + "; write it elsewhere",
                ExitStatus::bad_usage);
}

}  // namespace

Output::Output(const std::string& name, std::span<const fs::path> inputs) : name_(name) {
  if (name.empty()) {
    throw Failure("the output's name is empty", ExitStatus::bad_usage);
  }
  if (name == "-" || !is_replaceable(path_of(name))) {
    name_ = stream_.emplace(File::for_appending(name)).name();
  }
  identity_ = stream_ ? stream_->identity() : identity_of(path_of(name));
  for (const fs::path& input : inputs) {
    if (identity_ && identity_ == identity_of(input)) {
      refuse_to_replace(name_, text_of(input));
    }
  }
  if (!stream_) {
    draft_ = file_.emplace(value_of(AtomicFile::open(path_of(name)))).draft_path();
    draft_to_discard = draft_.empty() ? nullptr : draft_.c_str();
  }
}

Output::~Output() {
  file_.reset();
  draft_to_discard = nullptr;
}

void Output::require_apart_from(const File& table) const {
  if (identity_ && identity_ == table.identity()) {
    refuse_to_replace(name_, table.name());
  }
}

void Output::require_not_into(const File& table) const {
  if (stream_ && identity_ && identity_ == table.identity()) {
    throw Failure(table.name() + ": the output is redirected into the table itself; use -o",
                  ExitStatus::bad_usage);
  }
}

void Output::write(std::string_view bytes) {
  if (stream_) {
    stream_->write(bytes);
  } else {
    check(file_->write(std::as_bytes(std::span(bytes))));
  }
}

void Output::commit() {
  if (stream_) {
    stream_->close();
  } else {
    check(file_->commit());
  }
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
