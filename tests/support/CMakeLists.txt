# What the tests of every area share. None of it needs Google Test.
add_library(terrain_test_support STATIC
  oracle.cpp
  probes.cpp
  prop_oracle.cpp
  simd_targets.cpp
  test_map.cpp
  village.cpp
)
terrain_compile_options(terrain_test_support)
target_include_directories(terrain_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(terrain_test_support PUBLIC terrain::core terrain_generator)

# Apart, because it replaces operator new in whatever links it.
add_library(terrain_allocation_counter OBJECT allocation_counter.cpp)
terrain_test_options(terrain_allocation_counter)
