# Copy this directory to start a project in C. Without CMake:
#   cc hike.c $(pkg-config --cflags --libs terrain)
cmake_minimum_required(VERSION 3.22)
project(hike LANGUAGES C)

if(NOT TARGET terrain::c)
  find_package(terrain 0.1 REQUIRED COMPONENTS c)
endif()

add_executable(hike hike.c)
set_target_properties(hike PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(hike PRIVATE terrain::c)
