# The lab on each platform. The runners have no GPU: see Blogs/manual/platforms.md.
name: Platforms

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  emulator:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: make doctor WERROR=1
      - run: make run WERROR=1
      - run: make check WERROR=1
      - run: make test WERROR=1

  msvc:
    runs-on: windows-2022
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: Jimver/cuda-toolkit@v0.2.19
        with:
          cuda: 12.6.2
          method: network
          sub-packages: >-
            ["nvcc", "cudart", "thrust", "cublas", "cublas_dev", "cusparse", "cusparse_dev",
            "nvjitlink", "visual_studio_integration"]
      - run: cmake -B build/cmake -DBACKEND=gpu -DCMAKE_CUDA_ARCHITECTURES=80
      - name: Build every exercise
        run: cmake --build build/cmake --config Release --parallel
      - name: Test the harness and the readers
        run: cmake --build build/cmake --config Release --target lab-tests
