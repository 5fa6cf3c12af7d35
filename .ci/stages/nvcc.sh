# shellcheck shell=bash disable=SC2154,SC2034
# What needs the CUDA toolkit.

# The exercises through make, and the other files one by one.
build_with_nvcc() {
    make BACKEND=gpu ARCH=sm_86 WERROR=1 &&
        ONLY='starter\|/bugs/\|^Common' sh .ci/toolkits.sh "$tools" installed sm_86
}

check_occupancy() {
    nvcc -arch=sm_80 -ICommon Common/tests/base/occupancy.cu build/gpu-sm_86/libharness.a -o "$logs/occupancy" &&
        "$logs/occupancy"
}
