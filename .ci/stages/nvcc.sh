# shellcheck shell=bash disable=SC2154,SC2034
# What needs the CUDA toolkit.

# The .cu files in which kernels may launch kernels.
relocatable_files() {
    local folders
    mapfile -t folders < <(grep -l '^RELOCATABLE' Exercises/*/*/Makefile | sed 's,Makefile$,*.cu,')
    files 'Common/tests/*/children.cu' 'Common/tests/emulator/course/*.cu' "${folders[@]}"
}

# The exercises through make, and each other .cu file by itself. There -cubin still parses the host
# code, and saves handing it to the host compiler.
compile_with_nvcc() {
    local nvcc=(nvcc -arch=sm_90 -std=c++17 --extended-lambda --expt-relaxed-constexpr -Werror all-warnings -ICommon
        "${mpi[@]}")
    make BACKEND=gpu WERROR=1 &&
        files '*.cu' ':!Exercises/*/solution.cu' ':!Exercises/*/tuned.cu' ':!Exercises/*/library.cu' \
            ':!Exercises/*/hopper.cu' |
        grep -vxFf <(relocatable_files) | with_folder "${nvcc[@]}" -cubin -o /dev/null &&
        relocatable_files | grep -v /solution.cu | with_folder "${nvcc[@]}" -rdc=true -cubin -o /dev/null
}

check_occupancy() {
    nvcc -arch=sm_80 -ICommon Common/tests/base/occupancy.cu build/gpu/libharness.a -o "$logs/occupancy" &&
        "$logs/occupancy"
}
