# A project of its own: copy this directory to start yours.
cmake_minimum_required(VERSION 3.22)
project(game_loop LANGUAGES CXX)

set(TERRAIN_GIT_URL "" CACHE STRING "A repository to fetch terrain from, if it is not installed")
set(TERRAIN_GIT_TAG main CACHE STRING "The branch, tag or commit to fetch")

if(TERRAIN_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(terrain GIT_REPOSITORY ${TERRAIN_GIT_URL} GIT_TAG ${TERRAIN_GIT_TAG})
  FetchContent_MakeAvailable(terrain)
elseif(NOT TARGET terrain::terrain)
  find_package(terrain 0.1 REQUIRED)
endif()

add_executable(game_loop game_loop.cpp)
target_link_libraries(game_loop PRIVATE terrain::terrain)
