cmake_minimum_required(VERSION 3.22)
project(terrain VERSION 0.1.0 DESCRIPTION "Exact, fast height queries on heightmaps" LANGUAGES CXX)

include(cmake/compile_options.cmake)

add_subdirectory(terrain)
