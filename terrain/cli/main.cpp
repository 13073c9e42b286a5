#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>
#include <string>
#include <vector>

#include "command_line.hpp"
#include "failure.hpp"
#include "system/file.hpp"
#include "system/output.hpp"
#include "terrain/simd.hpp"

#if defined(__GLIBC__)
#include <malloc.h>
#endif

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define TERRAIN_CHECKS_LEAKS
#endif
#endif

namespace terrain::cli {
namespace {

/// Tiles and rows are allocated by whichever thread has its turn. With a heap for each thread, what
/// one frees would be of no use to the next, and together they would outgrow --memory. Such a heap
/// also grows a page at a time, which cost GDAL's thread a thousand system calls.
void share_one_heap() {
#if defined(M_ARENA_MAX)
  mallopt(M_ARENA_MAX, 1);
#endif
}

void apply_simd_cap() {
  const char* const cap = std::getenv("TERRAIN_SIMD");
  if (cap == nullptr || *cap == '\0') {
    return;
  }
  if (const Result<void> capped = cap_simd_target(cap); !capped) {
    throw Failure("TERRAIN_SIMD: " + capped.error().message, ExitStatus::bad_usage);
  }
}

ExitStatus report(const char* message, ExitStatus status) {
  std::fprintf(stderr, "terrain: %s\n", message);
  return status;
}

ExitStatus run(int argument_count, char** arguments) {
  try {
    share_one_heap();
    handle_signals();
    apply_simd_cap();
    run_command_line(argument_count, arguments);
    return ExitStatus::done;
  } catch (const ClosedPipe&) {
    return ExitStatus::done;
  } catch (const Failure& failure) {
    return report(failure.what(), failure.status());
  } catch (const std::bad_alloc&) {
    return report("out of memory", ExitStatus::bad_data);
  } catch (const std::exception& error) {
    return report(error.what(), ExitStatus::bad_data);
  }
}

/// Every file is closed by now. What is left is for GDAL's hundred libraries to free their memory,
/// which takes milliseconds. A build with a leak check ends the slow way, so that the check runs.
[[noreturn]] void leave(ExitStatus status) {
#if defined(__SANITIZE_ADDRESS__) || defined(TERRAIN_CHECKS_LEAKS)
  std::exit(static_cast<int>(status));
#else
  std::fflush(nullptr);
  std::_Exit(static_cast<int>(status));
#endif
}

}  // namespace
}  // namespace terrain::cli

#ifdef _WIN32
// `main` would get its arguments in a code page that cannot spell every file's name.
int wmain(int argc, wchar_t** argv) {
  std::vector<std::string> texts(argc);
  std::vector<char*> arguments(argc);
  for (int index = 0; index < argc; ++index) {
    texts[index] = terrain::cli::text_of(argv[index]);
    arguments[index] = texts[index].data();
  }
  terrain::cli::leave(terrain::cli::run(argc, arguments.data()));
}
#else
int main(int argc, char** argv) { terrain::cli::leave(terrain::cli::run(argc, argv)); }
#endif
