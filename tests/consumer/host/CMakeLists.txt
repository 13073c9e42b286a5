# The example game, which the test copies here, and a probe that is built in the same way.
cmake_minimum_required(VERSION 3.22)
project(host LANGUAGES CXX)

add_subdirectory(game_loop)
if(NOT TARGET terrain::terrain)
  find_package(terrain REQUIRED)
endif()

add_library(own_stb_image OBJECT own_stb_image.cpp)
target_include_directories(own_stb_image SYSTEM PUBLIC ${HOST_STB_DIR})
target_link_libraries(game_loop PRIVATE own_stb_image)

add_executable(host_probe probe.cpp)
target_link_libraries(host_probe PRIVATE terrain::terrain own_stb_image)

if(HOST_SCENES)
  include(${HOST_SCENES})
endif()
