# Installs the libraries, their headers and the tool, with a package for find_package(terrain).
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/terrain)

# Builds what is installed, and no test or benchmark.
add_custom_target(terrain_installed)

set(linked_targets "")
foreach(name core io jolt_ground navigation streaming terrain visibility)
  if(TARGET terrain_${name})
    set_target_properties(terrain_${name} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS terrain_${name} EXPORT terrain INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    add_dependencies(terrain_installed terrain_${name})
    get_target_property(links terrain_${name} INTERFACE_LINK_LIBRARIES)
    list(APPEND linked_targets ${links})
  endif()
endforeach()
if(TARGET terrain_tool)
  install(TARGETS terrain_tool)
  add_dependencies(terrain_installed terrain_tool)
endif()
if(TARGET terrain_c)
  set_target_properties(terrain_c PROPERTIES EXPORT_NAME c)
  install(TARGETS terrain_c EXPORT terrain_c INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  add_dependencies(terrain_installed terrain_c)
  install(EXPORT terrain_c NAMESPACE terrain:: FILE terrain-c-targets.cmake DESTINATION ${package_directory})

  # Paths are relative to the file itself, so that an installed copy can be moved.
  set(pkgconfig_directory ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
  file(RELATIVE_PATH pkgconfig_to_headers ${pkgconfig_directory} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(cmake/terrain.pc.in terrain.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/terrain.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()
install(DIRECTORY terrain/include/ terrain/jolt/include/ TYPE INCLUDE)
install(FILES terrain/jolt/use_jolt.cmake DESTINATION ${package_directory}/jolt)
install(DIRECTORY terrain/jolt/shape DESTINATION ${package_directory}/jolt)
install(FILES LICENSE TYPE DOC)

# The libraries are static, so whoever links them links what they use.
set(needed_packages "")
foreach(package Eigen3 hwy ZLIB zstd TIFF OpenEXR Threads)
  if(linked_targets MATCHES "${package}::")
    list(APPEND needed_packages ${package})
  endif()
endforeach()

install(EXPORT terrain NAMESPACE terrain:: FILE terrain-targets.cmake DESTINATION ${package_directory})
configure_file(cmake/terrain-config.cmake.in terrain-config.cmake @ONLY)
write_basic_package_version_file(terrain-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/terrain-config.cmake ${PROJECT_BINARY_DIR}/terrain-config-version.cmake
  DESTINATION ${package_directory})
