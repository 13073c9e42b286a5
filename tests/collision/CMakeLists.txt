terrain_add_tests(collision
  SOURCES
    consistency_test.cpp
    grounding_test.cpp
    precision_test.cpp
    proximity_test.cpp
    ray_batch_test.cpp
    ray_test.cpp
    shape_batch_test.cpp
    sliding_test.cpp
    sweep_test.cpp
    underground_test.cpp
  LIBRARIES terrain_test_support terrain_allocation_counter)

add_executable(count_ray_leaks count_ray_leaks.cpp)
terrain_compile_options(count_ray_leaks)
target_link_libraries(count_ray_leaks PRIVATE terrain_test_support)
