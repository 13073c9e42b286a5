# The part of terrain::io that calls GDAL and PROJ. It takes their headers, and links neither: each
# is loaded when a map first needs it. So whoever links terrain::io needs neither to build.
option(TERRAIN_WITH_GDAL "Read georeferenced files and coordinate systems, through GDAL and PROJ" ON)

set(gis ${CMAKE_CURRENT_LIST_DIR})

# Sets `result` to the file that a program linked to `target` would load, if that is a shared one.
function(terrain_find_loadable result target)
  set(file "")
  set(is_installed FALSE)
  if(TARGET ${target})
    get_target_property(is_installed ${target} IMPORTED)
  endif()
  if(is_installed)
    get_target_property(file ${target} LOCATION)
    file(REAL_PATH ${file} file)
    # The name with only the major version, which survives an update of the library.
    string(REGEX REPLACE "(\\.so\\.[0-9]+)[.0-9]*$" "\\1" file ${file})
    string(REGEX REPLACE "(\\.[0-9]+)[.0-9]*\\.dylib$" "\\1.dylib" file ${file})
    if(NOT file MATCHES "\\.(so[.0-9]*|dylib|dll)$")
      set(file "")
    endif()
  endif()
  set(${result} "${file}" PARENT_SCOPE)
endfunction()

set(TERRAIN_HAS_GDAL OFF CACHE INTERNAL "")
if(TERRAIN_WITH_GDAL)
  terrain_find(GDAL::GDAL GDAL CONFIG)
  terrain_find(GDAL::GDAL GDAL 3.2)
  terrain_find(PROJ::proj PROJ CONFIG)
  if(missing)
    # PROJ that was built with Autotools comes without a package for CMake.
    find_library(PROJ_LIBRARY proj)
    find_path(PROJ_INCLUDE_DIR proj_experimental.h)
    if(PROJ_LIBRARY AND PROJ_INCLUDE_DIR)
      add_library(PROJ::proj UNKNOWN IMPORTED)
      set_target_properties(PROJ::proj PROPERTIES
        IMPORTED_LOCATION ${PROJ_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${PROJ_INCLUDE_DIR})
    endif()
  endif()
  terrain_find_loadable(gdal_library GDAL::GDAL)
  terrain_find_loadable(proj_library PROJ::proj)
  if(gdal_library AND proj_library)
    set(TERRAIN_HAS_GDAL ON CACHE INTERNAL "")
  else()
    message(WARNING "terrain: GDAL and PROJ are not installed as shared libraries, so this build "
      "will refuse georeferenced files. Install them (libgdal-dev), or set TERRAIN_WITH_GDAL=OFF.")
  endif()
endif()

if(NOT TERRAIN_HAS_GDAL)
  target_sources(terrain_io PRIVATE ${gis}/without_gdal.cpp)
  return()
endif()

find_package(Threads REQUIRED)
target_sources(terrain_io PRIVATE
  ${gis}/gdal.cpp
  ${gis}/gdal_reader.cpp
  ${gis}/geotiff_writer.cpp
  ${gis}/local_files.cpp
  ${gis}/netcdf_length.cpp
  ${gis}/proj.cpp
  ${gis}/shared_library.cpp
  ${gis}/systems.cpp
  ${gis}/vector_reader.cpp
)
target_compile_definitions(terrain_io PRIVATE
  TERRAIN_WITH_GDAL TERRAIN_GDAL_LIBRARY="${gdal_library}" TERRAIN_PROJ_LIBRARY="${proj_library}")
target_include_directories(terrain_io SYSTEM PRIVATE
  $<TARGET_PROPERTY:GDAL::GDAL,INTERFACE_INCLUDE_DIRECTORIES>
  $<TARGET_PROPERTY:PROJ::proj,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(terrain_io PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
