# shellcheck shell=bash disable=SC2154,SC2034
# The formatters and linters.

check_format() {
    files '*.c' '*.h' '*.cu' '*.cuh' | xargs clang-format --dry-run --Werror
}

# tidy PROGRAM FLAG...: lints the files named on stdin.
tidy() {
    # A tenth of the analyzer's usual budget of paths for a function, which kernels' loops exhaust.
    local flags=(-ICommon "${mpi[@]}" -Xclang -analyzer-config -Xclang max-nodes=22500 "${@:2}")
    # shellcheck disable=SC2016 # For the inner shell.
    with_folder bash -c '"$0" --quiet "${@: -2:1}" -- "${@:1:$#-2}" "${@: -1}"' "$1" "${flags[@]}"
}

check_tidy() {
    files '*.c' | tidy clang-tidy -std=gnu11 -ICommon/emulator -ICommon/emulator/include -isystem build/include/toolkit \
        -isystem build/deps -D__CUEMU__ -DHAVE_MODELS '-DCUEMU_CC="cc"' '-DCUEMU_CXX="c++"'
}

# The files that stand for an earlier release stay as they were.
# clang cannot read clusters.cu: it has neither cluster groups nor shared variables with constructors.
check_tidy_kernels() {
    local toolkit
    toolkit=$(dirname "$(dirname "$(realpath "$(command -v nvcc)")")")
    local flags=(-x cuda --cuda-host-only -nocudalib -std=c++17 --cuda-gpu-arch=sm_90 "--cuda-path=$toolkit"
        -isystem "$toolkit/include/cccl" -Wno-unknown-cuda-version -fgpu-rdc -isystem Common/emulator/include
        --sysroot=/ --gcc-toolchain=/usr "--target=$(gcc -dumpmachine)")
    # Parsing CUDA's own headers would take half of the time, so they are precompiled.
    "$tools/clang/bin/clang" --no-default-config "${flags[@]}" -S -Xclang -emit-pch -o "$logs/cuda.pch" .ci/host-names.h &&
        files '*.cu' ':!Common/tests/lab/released' ':!*/conformance/clusters.cu' |
        tidy "$tools/clang/bin/clang-tidy" "${flags[@]}" -include-pch "$logs/cuda.pch"
}

check_shell() {
    files '*.sh' .ci/run | xargs shellcheck -x
}

check_python() {
    local python=$tools/python/bin
    "$python/ruff" check --no-cache . && "$python/ruff" format --no-cache --check . &&
        files '*.py' ':!*/test_*.py' | xargs "$python/mypy" --strict --cache-dir "$logs/mypy"
}
