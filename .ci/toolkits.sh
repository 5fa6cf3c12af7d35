#!/bin/sh
# Compiles the device code of every step, starter and bug, and of the tests that make test builds for
# a GPU. Usage, at the root: toolkits.sh TOOLS_FOLDER VERSION ARCH, where VERSION is 11.8, 12.0 or
# `installed`.
set -eu
tools=$1 version=$2 toolkit=$1/cuda-$2 include=targets/x86_64-linux/include

if [ $# -eq 4 ]; then
    folder=${4%/*} flags=-arch=$3 nvcc=$toolkit/bin/nvcc
    folder=${folder%/bugs}
    case $version:$4 in
    11.8:*/hopper.cu | 11.8:*/Chapter21/*/starter.cu | 11.8:*/Chapter21/*/bugs/*) exit ;; # They need CUDA 12.
    *:*/hopper.cu) flags=-gencode=arch=compute_90a,code=sm_90a ;;
    *:*/children.cu) flags="$flags -rdc=true" ;;
    esac
    case $version in
    11.8) flags="$flags -ccbin g++-11" ;;
    12.0) flags="$flags -DWITH_HOPPER" ;;
    *) flags="$flags -DWITH_HOPPER" nvcc=nvcc ;;
    esac
    [ "$version" = installed ] || flags="$flags -isystem $tools/libcublas-dev/$include -isystem $tools/libcusparse-dev/$include"
    ! grep -qs '^RELOCATABLE' "$folder/Makefile" || flags="$flags -rdc=true"
    ! grep -qs '^MPI_' "$folder/Makefile" ||
        flags="$flags -DHAVE_MPI $(mpicc -show | grep -o -- '-I[^ ]*' | sed 's/^-I/-isystem /')"
    # shellcheck disable=SC2086 # A list of flags.
    exec "$nvcc" $flags -std=c++17 --extended-lambda -Werror all-warnings -ICommon "-I$folder" -cubin -o /dev/null "$4"
fi

if [ "$version" = 12.0 ] && [ ! -x "$toolkit/bin/nvcc" ]; then
    micromamba create -q -y -p "$toolkit" -c conda-forge cuda-version=12.0 cuda-nvcc-impl cuda-cudart-dev cuda-cccl
elif [ "$version" = 11.8 ] && [ ! -x "$toolkit/bin/nvcc" ]; then
    # Debian has the compiler, CUB and Thrust, and NVIDIA's wheels the runtime's headers.
    sh .ci/debian.sh "$toolkit.debian" 'bookworm main non-free' nvidia-cuda-toolkit libcub-dev libthrust-dev libcu++-dev
    "$tools/python/bin/pip" install -q --no-deps --only-binary=:all: --upgrade --target "$toolkit.wheels" \
        nvidia-cuda-nvcc-cu11==11.8.89 nvidia-cuda-runtime-cu11==11.8.89
    own=$toolkit.debian/usr/lib/nvidia-cuda-toolkit
    mkdir -p "$toolkit/bin" "$toolkit/include"
    for headers in "$toolkit".wheels/nvidia/*/include "$toolkit.debian/usr/include"; do
        cp -R "$headers/." "$toolkit/include"
    done
    printf 'PATH += %s:\nINCLUDES += "-I%s"\nNVVMIR_LIBRARY_DIR = %s\n' "$own/bin:$toolkit.debian/usr/bin" \
        "$toolkit/include" "$own/libdevice" >"$toolkit/bin/nvcc.profile"
    cp "$own/bin/nvcc" "$toolkit/bin"
    rm -f "$own/bin/gcc" "$own/bin/g++"
fi
# Headers alone, since nothing is linked. The oldest to be had are those of CUDA 12.0 and 12.1.
for package in libcublas-dev=12.0.1 libcusparse-dev=12.1.0; do
    [ "$version" = installed ] || [ -d "$tools/${package%=*}/$include" ] ||
        micromamba create -q -y -p "$tools/${package%=*}" -c conda-forge --no-deps $package
done
tests='Common/tests/emulator/programs/*.cu Common/tests/harness/*.cu Common/tests/exercises/*.cu'
[ "$3" != sm_50 ] || tests=''
set -f
# shellcheck disable=SC2086 # A list of patterns.
git ls-files 'Exercises/*.cu' 'Common/harness/*.cu' 'Common/make/*.cu' $tests | grep "${ONLY:-.}" |
    xargs -P "$(nproc)" -n 1 sh "$0" "$@"
