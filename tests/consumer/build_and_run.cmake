# Builds the example game loop and the probe outside the checkout, with the flags of a game engine.
# WAY says where terrain comes from: an `installed` copy, or `fetched` from a git repository.
cmake_minimum_required(VERSION 3.22)

set(temporary $ENV{TMPDIR} $ENV{TEMP} /tmp)
list(GET temporary 0 temporary)
string(RANDOM LENGTH 8 suffix)
file(TO_CMAKE_PATH ${temporary}/terrain-consumer-${suffix} work)
set(ENV{CCACHE_BASEDIR} ${work})
set(targets game_loop host_probe)

function(fail message)
  file(REMOVE_RECURSE ${work})
  message(FATAL_ERROR "${message}")
endfunction()

# Runs a command that must succeed, and sets `output`.
function(run)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${work}
    RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE errors)
  if(NOT status EQUAL 0)
    fail("${ARGN}\nended with ${status}:\n${output}${errors}")
  endif()
  set(output "${output}" PARENT_SCOPE)
endfunction()

file(COPY ${SOURCE}/tests/consumer/host DESTINATION ${work})
file(COPY ${SOURCE}/examples/game_loop DESTINATION ${work}/host)

if(WAY STREQUAL "installed")
  run(${CMAKE_COMMAND} --install ${BUILD} --config ${CONFIG} --prefix ${work}/staged)
  file(RENAME ${work}/staged ${work}/prefix)  # An installed copy can be moved.
  set(options -DCMAKE_PREFIX_PATH=${work}/prefix)
else()
  # A repository of the files as they are now, committed or not.
  file(COPY ${SOURCE}/CMakeLists.txt ${SOURCE}/cmake ${SOURCE}/terrain DESTINATION ${work}/origin)
  unset(ENV{GIT_DIR})  # A git hook that runs the tests has these set.
  unset(ENV{GIT_INDEX_FILE})
  set(git ${GIT} -C origin -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false)
  run(${git} init --initial-branch=main)
  run(${git} add --all)
  run(${git} commit --no-verify --message=Snapshot)
  set(options -DTERRAIN_GIT_URL=file://${work}/origin
    -DTERRAIN_PRECOMPILE_HEADERS=ON -DTERRAIN_WITH_TIFF=OFF -DTERRAIN_WITH_OPENEXR=OFF
    -DTERRAIN_WITH_GDAL=OFF -DHOST_SCENES=${SOURCE}/tests/scenes/platforms/scenes.cmake)
  list(APPEND targets replay_scenes)
  set(HAS_GDAL OFF)
endif()

# A fetched library is compiled with these flags too, and has to undo them.
if(MSVC)
  set(flags "/O2 /fp:fast /GR- /DNDEBUG")
else()
  set(flags "-O3 -ffast-math -march=native -flto -fno-exceptions -fno-rtti -DNDEBUG")
endif()
set(cores $ENV{CMAKE_BUILD_PARALLEL_LEVEL})
if(NOT cores)
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
endif()
run(${CMAKE_COMMAND} -S host -B build -G ${GENERATOR} ${options}
  -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_CXX_FLAGS_RELEASE=${flags}
  -DCMAKE_RUNTIME_OUTPUT_DIRECTORY_RELEASE=${work}/bin -DHOST_STB_DIR=${STB})
run(${CMAKE_COMMAND} --build build --config Release --parallel ${cores} --target ${targets})
if(replay_scenes IN_LIST targets)
  run(${work}/bin/replay_scenes)
endif()

set(island ${SOURCE}/heightmap_data/island.png)
run(${work}/bin/game_loop ${island})
if(NOT output MATCHES "10 s: +[1-9][0-9]* of 1000 deer in sight; the ball has bounced [1-9]")
  fail("The game loop printed:\n${output}")
endif()

run(${PROBE} ${island})
set(expected "${output}")
run(${work}/bin/host_probe ${island})
if(NOT output STREQUAL expected)
  fail("The host's results differ. It printed:\n${output}\nThe project's build printed:\n${expected}")
endif()

# The installed copy finds GDAL by itself, and the fetched one, built without it, says so.
file(WRITE ${work}/placed.pgm "P5 2 2 255\nabcd")
file(WRITE ${work}/placed.pgm.aux.xml "<PAMDataset><SRS>EPSG:32612</SRS></PAMDataset>")
file(WRITE ${work}/placed.wld "10\n0\n0\n-10\n500005\n4000015\n")
run(${work}/bin/host_probe --place placed.pgm)
if(HAS_GDAL)
  set(expected "UTM zone 12N .* at 500005")
else()
  set(expected "needs GDAL.* terrain bake")
endif()
if(NOT output MATCHES "${expected}")
  fail("For a georeferenced picture the host printed:\n${output}")
endif()

file(REMOVE_RECURSE ${work})
