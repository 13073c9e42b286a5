if(TERRAIN_SANITIZED OR CMAKE_CROSSCOMPILING OR NOT TERRAIN_BUILD_IO)
  return()
endif()
terrain_require(stb)
find_package(Git)

# What the host's probe prints when it is built like the rest of the project.
add_executable(host_probe host/probe.cpp host/own_stb_image.cpp)
terrain_test_options(host_probe)
target_link_libraries(host_probe PRIVATE terrain::terrain stb::headers)

function(add_consumer_test way)
  add_test(NAME consumer_${way} COMMAND ${CMAKE_COMMAND}
    -DWAY=${way}
    -DSOURCE=${PROJECT_SOURCE_DIR}
    -DBUILD=${PROJECT_BINARY_DIR}
    -DCONFIG=$<CONFIG>
    -DGENERATOR=${CMAKE_GENERATOR}
    -DCOMPILER=${CMAKE_CXX_COMPILER}
    -DMSVC=${MSVC}
    -DHAS_GDAL=${TERRAIN_HAS_GDAL}
    -DGIT=${GIT_EXECUTABLE}
    -DSTB=$<TARGET_PROPERTY:stb::headers,INTERFACE_INCLUDE_DIRECTORIES>
    -DPROBE=$<TARGET_FILE:host_probe>
    -P ${CMAKE_CURRENT_SOURCE_DIR}/build_and_run.cmake)
endfunction()

if(TERRAIN_INSTALL)
  add_consumer_test(installed)
endif()
if(GIT_FOUND)
  add_consumer_test(fetched)
  set_tests_properties(consumer_fetched PROPERTIES LABELS rebuilds TIMEOUT 3600)
endif()
