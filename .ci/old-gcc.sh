#!/bin/sh
# Builds and tests the CPU back end, in a copy, with the least gcc that the manual names.
# Usage, at the root: old-gcc.sh TOOLS_FOLDER
set -eu
export CC="$1/gcc-7/bin/x86_64-conda-linux-gnu-gcc"
unset CXX
[ -x "$CC" ] || micromamba create -q -y -p "$1/gcc-7" -c conda-forge \
    gcc_impl_linux-64=7.5 gxx_impl_linux-64=7.5 sysroot_linux-64=2.28

copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -R Makefile Common Exercises scripts "$copy"
cd "$copy"
make test EX=vector-multiply BACKEND=cpu WERROR=1
make run EX=reduction SIZE=10007 BACKEND=cpu WERROR=1
make explain EX=reduction SIZE=10007 WERROR=1
make doctor NVCC=no-such-nvcc WERROR=1 | grep 'gcc 7 runs the exercises'
build/bin/cuemu --check -c Common/make/doctor.cu -ICommon 2>&1 | grep 'need gcc 11 or later'
make run FILE=Common/tests/emulator/programs/syntax.cu BACKEND=cpu WERROR=1 | grep -x OK
