add_library(terrain_c SHARED
  arcs.cpp
  ball.cpp
  casts.cpp
  changes.cpp
  character.cpp
  crowd.cpp
  edits.cpp
  errors.cpp
  geometry.cpp
  georeference.cpp
  load.cpp
  map.cpp
  mesh.cpp
  navigation.cpp
  posing.cpp
  props.cpp
  proximity.cpp
  streaming.cpp
  surface.cpp
  tiles.cpp
  visibility.cpp
)
add_library(terrain::c ALIAS terrain_c)
terrain_compile_options(terrain_c)
set_target_properties(terrain_c PROPERTIES
  VERSION ${PROJECT_VERSION}
  SOVERSION 0
  CXX_VISIBILITY_PRESET hidden
  INTERFACE_COMPILE_FEATURES "")  # Its users need no C++20.
target_compile_definitions(terrain_c PRIVATE TERRAIN_BUILDING_C_LIBRARY)
target_include_directories(terrain_c
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/terrain/include>
  PRIVATE ..)
target_link_libraries(terrain_c PRIVATE terrain::terrain)

if(WIN32)
  set_target_properties(terrain_c PROPERTIES PREFIX "")  # The name that C# imports, under MinGW too.
endif()

# Hidden visibility does not reach the static libraries, or the standard library's templates.
if(APPLE)
  target_link_options(terrain_c PRIVATE LINKER:-exported_symbol,_terrain_*)
elseif(NOT WIN32)
  target_link_options(terrain_c PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
    $<$<NOT:$<BOOL:${TERRAIN_SANITIZED}>>:LINKER:--no-undefined>)
endif()

# A wide load of fields that a query has just stored one by one stalls for longer than it took.
if(NOT MSVC)
  target_compile_options(terrain_c PRIVATE
    -fno-tree-slp-vectorize $<$<CXX_COMPILER_ID:GNU>:-fno-store-merging>)
endif()
