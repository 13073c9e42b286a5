# The golden scenes with the compilers that .ci/run cannot reach. This has been checked with
# actionlint, but has never been run.
name: Golden scenes

on: [push, pull_request, workflow_dispatch]

permissions:
  contents: read

jobs:
  replay:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: MSVC, runner: windows-2025, options: "" }
          - { name: clang-cl, runner: windows-2025, options: -T ClangCL }
          - { name: Apple Clang on ARM, runner: macos-15, options: "" }
          - { name: Apple Clang on x86-64, runner: macos-15-intel, options: "" }
    steps:
      - uses: actions/checkout@v5
      - name: Configure, with the pinned Eigen and Highway
        run: >-
          cmake -S tests/scenes/platforms -B build ${{ matrix.options }}
          -DCMAKE_BUILD_TYPE=Release -DTERRAIN_WARNINGS_AS_ERRORS=OFF
      - name: Build
        run: cmake --build build --config Release --parallel 4
      - name: Replay
        run: ctest --test-dir build --build-config Release --verbose --no-tests=error
