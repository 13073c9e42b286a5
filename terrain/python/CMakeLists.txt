# The extension module of the Python package. This folder is also a project of its own, which builds
# the module against an installed library.
cmake_minimum_required(VERSION 3.22)
if(NOT TARGET terrain::terrain)
  project(terrain_python LANGUAGES CXX)
  find_package(terrain REQUIRED)
  include(../../cmake/compile_options.cmake)
endif()

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module NumPy)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind 2.12 CONFIG REQUIRED)
find_package(Threads REQUIRED)

nanobind_add_module(terrain_python NOMINSIZE NB_SUPPRESS_WARNINGS
  src/arrays.cpp
  src/batch.cpp
  src/bodies.cpp
  src/edits.cpp
  src/files.cpp
  src/lines.cpp
  src/module.cpp
  src/navigation.cpp
  src/points.cpp
  src/poses.cpp
  src/records.cpp
  src/world.cpp
)
terrain_compile_options(terrain_python)
target_link_libraries(terrain_python PRIVATE terrain::terrain Python::NumPy Threads::Threads)
set_target_properties(terrain_python PROPERTIES OUTPUT_NAME _core)
if(NOT MSVC)
  target_compile_options(terrain_python PRIVATE $<$<CONFIG:Release>:-O2>)
endif()
# Keeps the library's symbols from clashing with another copy in the same process.
target_link_options(terrain_python PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)

if(SKBUILD)
  # Much of what a file costs to compile is Eigen's and nanobind's headers.
  set_target_properties(terrain_python PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  add_custom_command(TARGET terrain_python POST_BUILD
    COMMAND Python::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/write_stub.py
      $<TARGET_FILE_DIR:terrain_python> ${CMAKE_CURRENT_BINARY_DIR}/_core.pyi)
  install(TARGETS terrain_python LIBRARY DESTINATION terrain)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/_core.pyi DESTINATION terrain)
endif()
