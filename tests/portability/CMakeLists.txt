# The test is that this compiles.
add_library(headers_check OBJECT headers_check.cpp)
terrain_test_options(headers_check)
target_compile_definitions(headers_check PRIVATE PROJECT_VERSION="${PROJECT_VERSION}"
  PROJECT_MAJOR=${PROJECT_VERSION_MAJOR} PROJECT_MINOR=${PROJECT_VERSION_MINOR}
  PROJECT_PATCH=${PROJECT_VERSION_PATCH})
target_link_libraries(headers_check PRIVATE terrain::core)

if(TARGET terrain_c)
  terrain_add_tests(portability SOURCES file_names_test.cpp LIBRARIES terrain::c terrain::io)
endif()
