// The public headers compile after <windows.h>, and give the project's version.
#ifdef _WIN32
#include <windows.h>
#endif

// GNU's standard library removes `min` and `max`, which MSVC's leaves, so they are defined after
// it.
#include <Eigen/Core>
#if __has_include(<bits/stdc++.h>)
#include <bits/stdc++.h>
#endif
#ifndef max
#define max(a, b) (((a) > (b)) ? (a) : (b))
#define min(a, b) (((a) < (b)) ? (a) : (b))
#endif

// Elsewhere these stand in for it. They are the ones that look like names of our own.
#ifndef _WIN32
#define far
#define near
#define pascal
#define hyper long long
#define interface struct
#define ERROR 0
#define IN
#define OUT
#endif
#ifndef small  // MinGW leaves it out.
#define small char
#endif

#include "terrain/terrain.h"
#include "terrain/terrain.hpp"

static_assert(std::string_view(TERRAIN_VERSION_STRING) == PROJECT_VERSION);
static_assert(TERRAIN_VERSION_MAJOR == PROJECT_MAJOR);
static_assert(TERRAIN_VERSION_MINOR == PROJECT_MINOR);
#if !TERRAIN_VERSION_AT_LEAST(PROJECT_MAJOR, PROJECT_MINOR, PROJECT_PATCH) || \
    !TERRAIN_VERSION_AT_LEAST(0, 0, 999) ||                                   \
    TERRAIN_VERSION_AT_LEAST(PROJECT_MAJOR, PROJECT_MINOR, PROJECT_PATCH + 1)
#error "terrain/version.h and CMakeLists.txt disagree"
#endif

// scripts/lint joins this file to others.
#undef max
#undef min
#undef far
#undef near
#undef pascal
#undef hyper
#undef interface
#undef small
#undef ERROR
#undef IN
#undef OUT
