// The version of these headers, for C and C++. `terrain_version()` gives that of the C library.
#pragma once

#define TERRAIN_VERSION_MAJOR 0
#define TERRAIN_VERSION_MINOR 1
#define TERRAIN_VERSION_PATCH 0
#define TERRAIN_VERSION_STRING "0.1.0"

/// For `#if`: whether this is the given version or a later one.
#define TERRAIN_VERSION_AT_LEAST(major, minor, patch)                                        \
  (TERRAIN_VERSION_MAJOR * 1000000 + TERRAIN_VERSION_MINOR * 1000 + TERRAIN_VERSION_PATCH >= \
   (major)*1000000 + (minor)*1000 + (patch))
