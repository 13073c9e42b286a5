# Loaded by Program.cs, to time C and C++ in the same process and on the same arrays.
add_library(terrain_dotnet_peers MODULE peers.cpp)
terrain_compile_options(terrain_dotnet_peers)
target_link_libraries(terrain_dotnet_peers PRIVATE terrain_bench_work terrain::c)
