# The toolchain of scripts/check-windows: Debian's MinGW-w64, with Wine to run what it builds.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
set(CMAKE_SHARED_LINKER_FLAGS_INIT -static)

# None of this machine's libraries will do, but those that are only headers can be borrowed.
set(CMAKE_FIND_ROOT_PATH ${CMAKE_BINARY_DIR}/no_libraries)
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(CMAKE_PROJECT_terrain_INCLUDE ${CMAKE_CURRENT_LIST_DIR}/borrowed_headers.cmake)
