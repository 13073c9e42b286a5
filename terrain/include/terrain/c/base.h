// What the whole C interface shares.
//
// - A pointer may be null only where its comment says so, and `error` always. Any other null, like
//   any invalid argument, gives a negative status.
// - A struct that starts with `size` must first go through its `terrain_init_` function, with its
//   own `sizeof`. Later versions append fields, and give them defaults for callers that lack them.
// - A result ends in `reserved` bytes, which are zero until a later version gives them a meaning.
//   After a miss, only its status is to be read.
// - The library keeps no pointer that it is given, but those of an allocator or a tile source.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__cplusplus)
#define TERRAIN_LINKAGE extern "C"
#else
#define TERRAIN_LINKAGE extern
#endif

#if defined(__ELF__) && defined(__GNUC__) && !defined(__clang__)
#define TERRAIN_API TERRAIN_LINKAGE __attribute__((visibility("default"), noplt))
#elif !defined(_WIN32)
#define TERRAIN_API TERRAIN_LINKAGE __attribute__((visibility("default")))
#elif defined(TERRAIN_BUILDING_C_LIBRARY)
#define TERRAIN_API TERRAIN_LINKAGE __declspec(dllexport)
#else
#define TERRAIN_API TERRAIN_LINKAGE __declspec(dllimport)
#endif

/// Zero is success, a positive status is a query's miss, and a negative one is an error.
typedef int32_t TerrainStatus;
enum {
  TERRAIN_OK = 0,

  TERRAIN_OUTSIDE = 1,     ///< Beyond the borders. So are NaN, infinite and huge coordinates.
  TERRAIN_HOLE = 2,        ///< Over a hole or a void.
  TERRAIN_NOT_LOADED = 3,  ///< The answer depends on a tile that is not attached.
  TERRAIN_CLEAR = 4,       ///< A cast or an overlap test touched nothing.
  TERRAIN_TOO_FAR = 5,     ///< The ground is beyond the greatest distance that was asked for.

  // Of navigation.
  TERRAIN_IN_PROP = 7,       ///< A prop leaves a character no room there.
  TERRAIN_TOO_STEEP = 8,     ///< A character cannot stand on that slope.
  TERRAIN_TOO_DEEP = 9,      ///< The water is deeper than a route may lead.
  TERRAIN_FORBIDDEN = 10,    ///< The ground's material has an infinite cost.
  TERRAIN_OBSTRUCTED = 11,   ///< The straight way is not free.
  TERRAIN_UNREACHABLE = 12,  ///< No route leads there.
  TERRAIN_UNFINISHED = 13,   ///< A search has spent its budget, and can go on.
  TERRAIN_OUTDATED = 14,     ///< The walkable ground has changed since, or its last repair failed.

  TERRAIN_ERROR_INVALID = -1,  ///< A value makes no sense, such as a negative radius.
  TERRAIN_ERROR_IO = -2,
  TERRAIN_ERROR_BAD_DATA = -3,
  TERRAIN_ERROR_TOO_LARGE = -4,
  TERRAIN_ERROR_OUT_OF_MEMORY = -5,
  TERRAIN_ERROR_NULL = -6,
  TERRAIN_ERROR_STRUCT_SIZE = -7,
  TERRAIN_ERROR_ARRAY = -8
};

/// A sentence about any status. The text is static.
TERRAIN_API const char* terrain_status_message(TerrainStatus status);

/// Receives the place, the cause and the way out, in UTF-8. It is empty after a success.
typedef struct TerrainError {
  char message[1024];
} TerrainError;

typedef struct TerrainVec3 {
  float x, y, z;
} TerrainVec3;

typedef struct TerrainVec3d {
  double x, y, z;
} TerrainVec3d;

typedef int32_t TerrainType;
enum { TERRAIN_U16, TERRAIN_I16, TERRAIN_F32, TERRAIN_F64 };

/// What a batch reads: numbers, or vectors of three adjacent numbers, aligned as their type is.
/// It may point into an array of your own structs.
typedef struct TerrainInput {
  const void* data;
  TerrainType type;  ///< TERRAIN_F32 or TERRAIN_F64, the same for all inputs of a call.
  size_t stride;     ///< Bytes from one element to the next, or 0 if they are packed.
} TerrainInput;

/// What a batch writes, likewise. The function names the type.
typedef struct TerrainOutput {
  void* data;
  size_t stride;
} TerrainOutput;

/// How many elements of a batch had no answer, or a negative status if it was refused, in which
/// case it wrote nothing. The arrays of an empty batch may be null.
typedef int64_t TerrainMisses;

/// The library's version, such as "0.1.0".
TERRAIN_API const char* terrain_version(void);

/// "scalar", "sse4", "avx2", "avx512", "neon" or "wasm". All give the same bits.
TERRAIN_API const char* terrain_simd_target(void);
TERRAIN_API TerrainStatus terrain_cap_simd_target(const char* name, TerrainError* error);
