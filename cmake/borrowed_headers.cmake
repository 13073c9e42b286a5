# For a cross build on a machine that has our dependencies for itself alone. Their headers suit
# any target, but /usr/include does not, so links to them are gathered in a directory of our own.

# Defines `target` as `name`, a header or a directory of them that is installed on this machine.
function(terrain_borrow_headers target name)
  find_path(${name}_PARENT ${name} PATHS /usr/include /usr/local/include /opt/homebrew/include
    PATH_SUFFIXES eigen3 NO_CMAKE_FIND_ROOT_PATH NO_SYSTEM_ENVIRONMENT_PATH REQUIRED)
  set(borrowed ${CMAKE_BINARY_DIR}/borrowed)
  file(MAKE_DIRECTORY ${borrowed})
  file(CREATE_LINK ${${name}_PARENT}/${name} ${borrowed}/${name} SYMBOLIC)
  add_library(${target} INTERFACE IMPORTED GLOBAL)
  target_include_directories(${target} INTERFACE ${borrowed})
endfunction()

terrain_borrow_headers(Eigen3::Eigen Eigen)
terrain_borrow_headers(hwy::hwy hwy)
if(NOT DEFINED TERRAIN_BUILD_IO OR TERRAIN_BUILD_IO)
  terrain_borrow_headers(FastFloat::fast_float fast_float)
  terrain_borrow_headers(fmt::fmt-header-only fmt)
  terrain_borrow_headers(stb::headers stb)
  terrain_borrow_headers(xxhash::headers xxhash.h)
  terrain_borrow_headers(CLI11::CLI11 CLI)
  terrain_borrow_headers(nlohmann_json::nlohmann_json nlohmann)
  target_compile_definitions(fmt::fmt-header-only INTERFACE FMT_HEADER_ONLY)
  target_include_directories(stb::headers INTERFACE ${CMAKE_BINARY_DIR}/borrowed/stb)
endif()
