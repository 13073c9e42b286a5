// Calls that can fail with a message. Inside one, a failure is thrown; `report` catches it.
#pragma once

#include <memory>
#include <string>

#include "c_api/conversions.hpp"
#include "c_api/sized_structs.hpp"

namespace terrain::detail {

struct CallError {
  TerrainStatus status;
  std::string message;
};

[[noreturn]] void fail(const Error& error);

/// What a caller's callback failed with.
Error error_from_c(TerrainStatus status, const TerrainError& error);

/// Only inside a `catch`. Writes the exception's message, and returns its status.
TerrainStatus report_exception(TerrainError* error) noexcept;

template <class Work>
TerrainStatus report(TerrainError* error, Work work) noexcept {
  try {
    work();
  } catch (...) {
    return report_exception(error);
  }
  if (error != nullptr) {
    error->message[0] = '\0';
  }
  return TERRAIN_OK;
}

/// For a call that makes a handle: `make` returns what it holds.
template <class Handle, class Make>
TerrainStatus report_handle(Handle** handle, TerrainError* error, Make make) noexcept {
  return report(error, [&] {
    if (handle == nullptr) {
      throw CallError{TERRAIN_ERROR_NULL, "the place for the new handle is null"};
    }
    *handle = nullptr;
    // The handle is allocated before `make` runs, so nothing that it takes can be lost.
    *handle = new Handle{make()};  // NOLINT(bugprone-unhandled-exception-at-new): `report` does.
  });
}

template <class T>
T value_of(Result<T> result) {
  if (!result) {
    fail(result.error());
  }
  if constexpr (!std::is_void_v<T>) {
    return *std::move(result);
  }
}

template <class T>
T* required(T* pointer, const char* name) {
  if (pointer == nullptr) {
    throw CallError{TERRAIN_ERROR_NULL, std::string(name) + " is null"};
  }
  return pointer;
}

inline Terrain& terrain_of(TerrainMap* map) { return required(map, "the map")->terrain; }
inline const Terrain& terrain_of(const TerrainMap* map) {
  return required(map, "the map")->terrain;
}

/// The caller's values, which may be null if there are none. They stay const if they are.
template <class T, class Given>
auto span_of(Given* values, std::size_t count, const char* name) {
  using Element = std::conditional_t<std::is_const_v<Given>, const T, T>;
  if (reinterpret_cast<std::uintptr_t>(values) % alignof(T) != 0) {
    throw CallError{TERRAIN_ERROR_ARRAY, std::string(name) + " is not aligned as its type is"};
  }
  return std::span(reinterpret_cast<Element*>(count == 0 ? values : required(values, name)), count);
}

/// Calls `use` with the caller's samples, as a span of their type.
template <class Void, class Use>
auto with_samples(TerrainType type, Void* samples, std::size_t count, Use use) {
  switch (sample_type_from_c(type)) {
    case SampleType::u16:
      return use(span_of<std::uint16_t>(samples, count, "the array of samples"));
    case SampleType::i16:
      return use(span_of<std::int16_t>(samples, count, "the array of samples"));
    default:
      return use(span_of<float>(samples, count, "the array of samples"));
  }
}

template <class Enum>
Enum enumerator(std::int32_t value, Enum last, const char* name) {
  if (!is_up_to(value, last)) {
    throw CallError{TERRAIN_ERROR_INVALID, std::string(name) + " is " + std::to_string(value) +
                                               ", which is none of its TERRAIN_ constants"};
  }
  return static_cast<Enum>(value);
}

/// The caller's struct, which may be null, over its defaults.
template <class Struct>
Struct sized(const Struct* given, Struct defaults, const char* name) {
  if (!read_sized(given, defaults)) {
    throw CallError{TERRAIN_ERROR_STRUCT_SIZE,
                    std::string(name) + ": " + terrain_status_message(TERRAIN_ERROR_STRUCT_SIZE)};
  }
  return defaults;
}

}  // namespace terrain::detail
