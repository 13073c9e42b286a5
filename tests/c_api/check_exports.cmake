# Fails unless LIBRARY exports the functions that the C HEADERS declare, and nothing else.
cmake_minimum_required(VERSION 3.22)

execute_process(COMMAND ${NM} --dynamic --defined-only ${LIBRARY}
  OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^ \n]+\n" exported "${symbols}")
list(TRANSFORM exported STRIP)

set(declared "")
file(GLOB headers ${HEADERS}/*.h)
foreach(header IN LISTS headers)
  file(READ ${header} text)
  string(REGEX MATCHALL "terrain_[a-z_]+\\(" names "${text}")
  list(APPEND declared ${names})
endforeach()
list(TRANSFORM declared REPLACE "\\(" "")

set(extra ${exported})
list(REMOVE_ITEM extra ${declared})
set(missing ${declared})
list(REMOVE_ITEM missing ${exported})
if(extra OR missing OR NOT declared)
  message(FATAL_ERROR "Exported but not declared: ${extra}\nDeclared but not exported: ${missing}")
endif()
