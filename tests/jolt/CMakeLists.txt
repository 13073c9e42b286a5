# Jolt comes with the benchmarks' peers.
if(NOT TARGET Jolt::Jolt)
  return()
endif()

terrain_add_tests(jolt
  SOURCES contract_test.cpp queries_test.cpp simulation_test.cpp
  LIBRARIES terrain::jolt terrain::streaming terrain_test_support terrain_allocation_counter Jolt::Jolt)
target_include_directories(jolt_tests PRIVATE ${PROJECT_SOURCE_DIR}/bench)

# Jolt forces AVX2 on whatever links it, which the shared precompiled header lacks.
set_target_properties(jolt_tests PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)

# A host's Jolt may be built otherwise. There is no such Jolt to link here, so this only compiles.
add_library(jolt_other_flags OBJECT other_flags.cpp)
terrain_test_options(jolt_other_flags)
target_link_libraries(jolt_other_flags PRIVATE terrain::jolt_ground)
target_include_directories(jolt_other_flags PRIVATE ${PROJECT_SOURCE_DIR}/terrain/jolt)
target_include_directories(jolt_other_flags SYSTEM PRIVATE
  $<TARGET_PROPERTY:Jolt::Jolt,INTERFACE_INCLUDE_DIRECTORIES>)
set_source_files_properties(other_flags.cpp PROPERTIES
  COMPILE_OPTIONS $<$<NOT:$<BOOL:${MSVC}>>:-fno-rtti$<SEMICOLON>-fno-exceptions>)
set_target_properties(jolt_other_flags PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
