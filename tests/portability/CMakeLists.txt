# The standard headers that ours include. MSVC's survive the macros of <windows.h>, but not all do.
file(GLOB_RECURSE headers ${PROJECT_SOURCE_DIR}/terrain/include/*)
set(includes "")
foreach(header IN LISTS headers)
  file(STRINGS ${header} lines REGEX "^#include <[a-z_]+>")
  list(APPEND includes ${lines})
endforeach()
list(JOIN includes "\n" includes)
file(CONFIGURE OUTPUT standard_headers.hpp CONTENT "${includes}\n")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})

# The test is that this compiles.
add_library(headers_check OBJECT headers_check.cpp)
terrain_test_options(headers_check)
target_include_directories(headers_check SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(headers_check PRIVATE PROJECT_VERSION="${PROJECT_VERSION}"
  PROJECT_MAJOR=${PROJECT_VERSION_MAJOR} PROJECT_MINOR=${PROJECT_VERSION_MINOR}
  PROJECT_PATCH=${PROJECT_VERSION_PATCH})
target_link_libraries(headers_check PRIVATE terrain::core)

if(TARGET terrain_c)
  terrain_add_tests(portability SOURCES file_names_test.cpp LIBRARIES terrain::c terrain::io)
endif()
