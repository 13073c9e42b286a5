#include "gis/gdal.hpp"

#ifdef __linux__
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#endif
#ifndef _WIN32
#include <pthread.h>
#endif

#include <array>
#include <bit>
#include <cerrno>
#include <condition_variable>
#include <exception>
#include <future>
#include <mutex>
#include <thread>
#include <utility>

#include "gis/proj.hpp"
#include "io/refusal.hpp"

namespace terrain::detail {
namespace {

/// On GDAL's thread these override the environment, and whatever the host has set.
constexpr std::pair<const char*, const char*> settings[] = {
    // Nothing is fetched, run or written. No URL has this name, and curl speaks no such protocol.
    {"CPL_VSIL_CURL_ALLOWED_FILENAME", "none"},
    {"GDAL_HTTP_PROXY", "none://none"},
    {"GDAL_HTTPS_PROXY", "none://none"},
    {"GDAL_VRT_ENABLE_PYTHON", "NO"},
    {"CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO"},
    // The threads of GDAL's pool would inherit our confinement, and then serve the host.
    {"GDAL_NUM_THREADS", "1"},
    // Sidecars are looked for by name, which is quick in a folder of thousands of tiles.
    {"GDAL_DISABLE_READDIR_ON_OPEN", "TRUE"},
    {"GDAL_PAM_ENABLED", "YES"},
    // A file means what it says.
    {"GTIFF_REPORT_COMPD_CS", "YES"},
    {"GTIFF_HONOUR_NEGATIVE_SCALEY", "YES"},
    {"GTIFF_POINT_GEO_IGNORE", "NO"},
    {"GTIFF_IGNORE_READ_ERRORS", "NO"},
    {"GDAL_ERROR_ON_LIBJPEG_WARNING", "YES"},
};

thread_local bool is_gdals_thread = false;
thread_local std::string first_error;
thread_local bool proj_complained = false;

void CPL_STDCALL keep_error(CPLErr kind, CPLErrorNum /*number*/, const char* message) {
  proj_complained = proj_complained || std::string_view(message).starts_with("PROJ: ");
  if (kind >= CE_Failure && first_error.empty()) {
    first_error = printable(message);
  }
}

CPLHTTPResult* fail_to_fetch(const char* /*url*/, CSLConstList /*options*/,
                             GDALProgressFunc /*progress*/, void* /*progress_data*/,
                             CPLHTTPFetchWriteFunc /*write*/, void* /*write_data*/,
                             void* /*user_data*/) {
  auto* const result = static_cast<CPLHTTPResult*>(gdal().VSICalloc(1, sizeof(CPLHTTPResult)));
  if (result != nullptr) {
    result->nStatus = 1;
    result->pszErrBuf = gdal().VSIStrdup("only local files are read");
  }
  return result;
}

/// For this thread alone. It also holds for the libraries behind GDAL's drivers, such as netCDF's
/// and PostgreSQL's, which GDAL's settings do not reach. A kernel without filters leaves those.
void deny_sockets_programs_and_writing() {
#ifdef __linux__
  std::vector<sock_filter> steps = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
  for (const std::uint32_t call : {SYS_socket, SYS_connect, SYS_execve, SYS_execveat}) {
    steps.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1));
    steps.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES));
  }
  // The flags are the low half of the third argument.
  constexpr std::uint32_t flags =
      offsetof(seccomp_data, args[2]) + (std::endian::native == std::endian::big ? 4 : 0);
  steps.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_openat, 0, 3));
  steps.push_back(BPF_STMT(BPF_LD | BPF_W | BPF_ABS, flags));
  steps.push_back(
      BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, O_WRONLY | O_RDWR | O_CREAT | O_TRUNC, 0, 1));
  steps.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES));
  steps.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
  const sock_fprog filter = {static_cast<std::uint16_t>(steps.size()), steps.data()};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
#endif
}

/// HDF5, which some of GDAL's drivers call, prints its errors unless it is told not to. Only a
/// thread-safe build keeps that choice for each thread, and so leaves the host's alone.
void silence_hdf5() {
  const SharedLibrary& library = gdal().library;
  auto* const ask = library.optional_function<int(bool*)>("H5is_library_threadsafe");
  auto* const set_printer =
      library.optional_function<int(std::int64_t, void*, void*)>("H5Eset_auto2");
  if (bool is_thread_safe = false;
      ask != nullptr && set_printer != nullptr && ask(&is_thread_safe) >= 0 && is_thread_safe) {
    constexpr std::int64_t this_threads_errors = 0;  // H5E_DEFAULT
    set_printer(this_threads_errors, nullptr, nullptr);
  }
}

void confine_this_thread() {
  deny_sockets_programs_and_writing();
  silence_hdf5();
  gdal().CPLPushErrorHandler(keep_error);
  gdal().CPLHTTPPushFetchCallback(fail_to_fetch, nullptr);
  for (const auto& [name, value] : settings) {
    gdal().CPLSetThreadLocalConfigOption(name, value);
  }
  is_gdals_thread = true;
}

/// Does one caller's work at a time. It lasts as long as the process, so that a map can be closed
/// from any destructor.
class GdalThread {
 public:
  void run(const std::function<void()>& work) {
    const std::lock_guard turn(callers_);
    if (!is_started_) {
      gdal();  // Threads that its libraries start as they load must not be confined.
      std::thread([this] { serve(); }).detach();
      is_started_ = true;
    }
    std::unique_lock lock(mutex_);
    work_ = &work;
    changed_.notify_one();
    changed_.wait(lock, [&] { return work_ == nullptr; });
    if (failure_) {
      std::rethrow_exception(std::exchange(failure_, nullptr));
    }
  }

 private:
  [[noreturn]] void serve() {
    std::unique_lock lock(mutex_);
    for (;;) {
      changed_.wait(lock, [&] { return work_ != nullptr; });
      try {
        if (!is_gdals_thread) {
          confine_this_thread();
        }
        // A host that has chosen its drivers keeps its choice.
        if (gdal().GDALGetDriverCount() == 0) {
          gdal().GDALAllRegister();
        }
        first_error.clear();
        proj_complained = false;
        (*work_)();
      } catch (...) {
        failure_ = std::current_exception();
      }
      work_ = nullptr;
      changed_.notify_one();
    }
  }

  std::mutex callers_;
  bool is_started_ = false;
  std::mutex mutex_;  ///< Guards what follows.
  std::condition_variable changed_;
  const std::function<void()>* work_ = nullptr;
  std::exception_ptr failure_;
};

GdalThread& gdal_thread() {
  static GdalThread* thread = [] {
#ifndef _WIN32
    // A forked child has none of its parent's threads.
    pthread_atfork(nullptr, nullptr, [] { new (thread) GdalThread; });
#endif
    return new GdalThread;
  }();
  return *thread;
}

/// Opens PROJ's database, which all its contexts share, on another thread. The result waits for
/// that thread as it is destroyed. A failure is reported by whatever needs PROJ later, if anything.
std::future<void> start_opening_database() noexcept {
  try {
    // The first context asks the loader where PROJ lies, so it would wait while GDAL is loaded.
    static_cast<void>(ProjContext());
    return std::async(std::launch::async, [] { ProjContext().system("EPSG:4326"); });
  } catch (...) {
    return {};
  }
}

}  // namespace

const Gdal& gdal() {
  static const Gdal* const functions = [] {
    const std::future<void> meanwhile = start_opening_database();
    return new Gdal{SharedLibrary(TERRAIN_GDAL_LIBRARY)};
  }();
  return *functions;
}

void with_gdal(const std::function<void()>& work) {
  if (is_gdals_thread) {
    work();
  } else {
    gdal_thread().run(work);
  }
}

std::string take_gdal_error() { return std::exchange(first_error, {}); }

bool take_proj_complaint() { return std::exchange(proj_complained, false); }

std::vector<std::string> take_gdal_list(char** list) {
  const std::unique_ptr<char*, decltype(&CSLDestroy)> owner(list, gdal().CSLDestroy);
  std::vector<std::string> items;
  for (char** item = list; item != nullptr && *item != nullptr; ++item) {
    items.emplace_back(*item);
  }
  return items;
}

std::string wkt_of(OGRSpatialReferenceH system) {
  const std::array<const char*, 2> options = {"FORMAT=WKT2", nullptr};
  char* text = nullptr;
  if (system != nullptr) {
    gdal().OSRExportToWktEx(system, &text, options.data());
  }
  const std::unique_ptr<char, decltype(&VSIFree)> owner(text, gdal().VSIFree);
  return text != nullptr ? text : "";
}

void CloseDataset::operator()(GDALDatasetH dataset) const noexcept {
  with_gdal([dataset] { gdal().GDALClose(dataset); });
}

}  // namespace terrain::detail
