#include "gis/shared_library.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#include "io/byte_source.hpp"
#include "io/refusal.hpp"

namespace terrain::detail {
namespace {

#ifdef _WIN32
void* open_library(const char* name) { return LoadLibraryW(path_from_text(name).c_str()); }
void* find_symbol(void* library, const char* name) {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}
#else
void* open_library(const char* name) { return dlopen(name, RTLD_LAZY | RTLD_LOCAL); }
void* find_symbol(void* library, const char* name) { return dlsym(library, name); }
#endif

}  // namespace

SharedLibrary::SharedLibrary(const char* built_with)
    : name_(std::filesystem::path(built_with).filename().string()),
      handle_(open_library(name_.c_str())) {
  if (handle_ == nullptr) {
    handle_ = open_library(built_with);
  }
  if (handle_ == nullptr) {
    refuse(ErrorCode::io, "this needs ", name_, ", which cannot be loaded; install GDAL, or turn ",
           "the map into a .terrain file with terrain bake on a machine that has it");
  }
}

void* SharedLibrary::find(const char* name) const { return find_symbol(handle_, name); }

void* SharedLibrary::address_of(const char* name) const {
  void* const address = find(name);
  if (address == nullptr) {
    refuse(ErrorCode::io, name_, " has no function ", name, "; install a newer release of it");
  }
  return address;
}

}  // namespace terrain::detail
