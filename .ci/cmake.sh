#!/bin/sh
# Builds with CMake for both back ends, in a copy with a space in its path, and asks clangd.
# Usage, at the root: cmake.sh
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/my lab"
cp -R CMakeLists.txt Makefile .clangd Common Exercises scripts "$work/my lab"
cd "$work/my lab"
first=Exercises/Chapter02/Exercise01-vector-multiply

make cuemu WERROR=1
for file in $first/starter.cu $first/test.c "$first"/bugs/*.cu Exercises/*/*-quadtree/solution.cu; do
    clangd "--check=$PWD/$file" --check-lines=1 2>&1 | grep 'All checks completed, 0 errors'
done
echo 'ok: clangd reads kernels'

# A new exercise, whose Makefile has CRLF, a comment, a continued line and a variable.
added=Exercises/Chapter99/Exercise01-added
mkdir "${added%/*}" && cp -R $first $added
cp $added/starter.cu $added/mine.cu
sed 's/$/\r/' >$added/Makefile <<'MAKEFILE'
# OPTIONAL = COMMENT; [
OPTIONAL = ABSENT \
    MATH
ABSENT_HEADER = no-such-header.h
ABSENT_FUNCTION = absent
MATH_HEADER = math.h
MATH_FUNCTION = cbrt
MATH_FLAGS := -DSEVEN=7
real = -lm
MATH_LINK = -lno-such-library | $(real)
include ../../../Common/exercise.mk
MAKEFILE
for file in test.c solution.cu; do
    printf '#if !HAVE_MATH || HAVE_ABSENT || SEVEN != 7\n#error wrong flags\n#endif\n' >>$added/$file
done

command -v ninja >/dev/null || apt-get install -y -qq ninja-build
cmake -B cpu -G Ninja -DBACKEND=cpu -DWERROR=ON -DCMAKE_BUILD_TYPE=Debug
cmake --build cpu --target added added-mine quadtree
ctest --test-dir cpu -R '^(added|quadtree)$' --no-tests=error --output-on-failure
grep -q "$added/starter.cu" cpu/compile_commands.json
echo 'ok: CMake finds an exercise, and builds it with cuemu as its Makefile says'
cpu/added-mine test STEP=mine 2>&1 | grep 'FAIL'
echo "ok: the learner's unfinished kernel builds, and fails"

command -v nvcc >/dev/null || exit 0
cmake -B gpu -G 'Unix Makefiles' -DBACKEND=gpu -DCMAKE_CUDA_ARCHITECTURES=80 -DWERROR=ON -DCMAKE_BUILD_TYPE=None
cmake --build gpu -j "$(nproc)" --target tensor-matmul
grep -q 'sm_90a.*hopper.cu' gpu/compile_commands.json
echo 'ok: CMake builds with nvcc, cuBLAS and hopper.cu'
