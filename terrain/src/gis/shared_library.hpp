// A library that is loaded when it is first needed, so that a program which never needs it starts
// without it, and runs where it is not installed.
#pragma once

#include <string>

namespace terrain::detail {

/// It is never unloaded, since the host may come to share it.
class SharedLibrary {
 public:
  /// Looks for the file where the system does, and then at `built_with`. Refuses if it is missing.
  explicit SharedLibrary(const char* built_with);

  template <class Function>
  Function* function(const char* name) const {
    return reinterpret_cast<Function*>(address_of(name));
  }

  /// The same for one that may be missing, and is then null. On Unix it may be a dependency's.
  template <class Function>
  Function* optional_function(const char* name) const {
    return reinterpret_cast<Function*>(find(name));
  }

 private:
  void* find(const char* name) const;
  void* address_of(const char* name) const;

  std::string name_;
  void* handle_;
};

/// A member of a struct that starts with a `SharedLibrary library`: the function of that name.
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name, and is declared.
#define TERRAIN_IMPORT(name) decltype(&::name) name = library.function<decltype(::name)>(#name)

}  // namespace terrain::detail
