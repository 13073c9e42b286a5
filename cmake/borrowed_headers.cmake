# For a cross build on a machine that has Eigen and Highway for itself alone. Their headers suit
# any target, but /usr/include does not, so links to them are gathered in a directory of our own.

# Defines `target` as `name`, a header or a directory of them that is installed on this machine.
function(terrain_borrow_headers target name)
  find_path(${name}_PARENT ${name} PATHS /usr/include /usr/local/include /opt/homebrew/include
    PATH_SUFFIXES eigen3 NO_CMAKE_FIND_ROOT_PATH NO_SYSTEM_ENVIRONMENT_PATH REQUIRED)
  set(borrowed ${CMAKE_BINARY_DIR}/borrowed)
  file(MAKE_DIRECTORY ${borrowed})
  file(CREATE_LINK ${${name}_PARENT}/${name} ${borrowed}/${name} SYMBOLIC)
  add_library(${target} INTERFACE IMPORTED GLOBAL)
  target_include_directories(${target} INTERFACE ${borrowed})
endfunction()

terrain_borrow_headers(Eigen3::Eigen Eigen)
terrain_borrow_headers(hwy::hwy hwy)
