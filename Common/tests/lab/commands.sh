# shellcheck shell=sh disable=SC2034,SC2154,SC2016
# make's commands and variables.

first=Exercises/Chapter02/Exercise01-vector-multiply

while IFS='|' read -r variables message; do
    # shellcheck disable=SC2086 # A list of variables.
    lab . run $variables
    fails_with "^error: .*$message" && [ "$(grep -c '^error' "$scratch/err")" -eq 1 ]
    verdict "make run $variables is refused with: $message"
done <<'CASES'
EX=nothing|EX=nothing: no such exercise; there are first-program, vector-multiply,
EX=reduction STEP=fast|STEP=fast: .* it has interleaved,
EX=reduction BLOCK=2048|BLOCK=2048: a block has from 1 to 1024 threads
EX=reduction BLOCK=0|from 1 to 1024
EX=reduction BLOCK=16x16|one dimension
EX=reduction STEP=sequential BLOCK=100 SIZE=10|power of two
EX=reduction SIZE=-5|SIZE=-5: give N
EX=reduction SIZE=2^31|at most 2,147,483,647
EX=vector-multiply SIZE=1e13|memory
EX=matmul SIZE=5x5|MxNxK
EX=reduction INPUT=a.png|reads no file
EX=reduction SEED=x|SEED=x
EX=reduction DEVICE=99|DEVICE=99
EX=filter KEEP=101|from 0 to 100
EX=reduction step=mine|step=mine: .*did you mean STEP=mine
block=256|did you mean BLOCK=256
EX=reduction BLOKC=256|did you mean BLOCK=256
EX=reduction N=1000|did you mean SIZE=1000
EX=blur radius=3|did you mean RADIUS=3
EX=reduction RADIUS=3|RADIUS=3: reduction has no such variable
EX=reduction CASE=sorted|reduction has no such variable
EX=reduction WATCH=1|make run has no use for it; it goes with make try
EX=reduction ARGS=1|FILE= names
EX=reduction STEP=tuned BUG=terms-lost|STEP=mine
FILE=README.md SIZE=5|it is for exercises
EX=reduction CARD=h300 BACKEND=cpu ARCH=|no such card; it knows h100
BACKEND=tpu|gpu and cpu
FORMAT=xml|table and json
ARCH=hopper|like sm_86
FILE=absent.cu|absent.cu: no such file
BACKEND=gpu NVCC=no-such-nvcc|not on the PATH
CASES

lab $first run SIZE=1e3 BLOCK=96 STEP=tuned FORMAT=json
succeeds_with '^\{"exercise": "vector-multiply", "step": "tuned", .*"size": "1e3", "block": "96", "status": "pass"' &&
    [ "$(wc -l <"$scratch/out")" -eq 1 ]
verdict 'JSON is all that stdout has'

lab $first run BACKEND= NVCC=no-such-nvcc SIZE=10
succeeds_with 'CPU emulator \(no nvcc on the PATH\)' && succeeds_with 'predicted ms'
verdict 'the header says why the emulator is used'

SIZE=size BLOCK=2048 STEP=none lab $first run BACKEND=cpu
succeeds_with '1,048,576 pairs.*block 256'
verdict 'the environment sets no variable'
unset SIZE BLOCK STEP

for format in json table; do
    make -s -C $first run SIZE=10 BACKEND=cpu FORMAT=$format >/dev/full 2>"$scratch/err"
    status=$?
    fails_with 'could not be written'
    verdict "a $format that cannot be written is an error"
done

printf '__global__ void k(volatile int *p) {\n while (*p != 7) {} }
int main() { int *p; cudaMalloc(&p, 4); k<<<1, 1>>>(p); return cudaDeviceSynchronize(); }' >"$scratch/endless.cu"
lab . run BACKEND=cpu "FILE=$scratch/endless.cu" TIMEOUT=1
fails_with 'endless.cu:2: error: block 0 of k is still in this loop after 1 s'
verdict 'make run stops an endless kernel, and says where it is'

lab . list
succeeds_with '^chapter 10 +reduction +[a-z]'
verdict 'make list describes the exercises'

awkward='a $(shell touch ran) `touch ran`;'"'"' "b".cu'
printf '#include <stdio.h>\nint main(int, char **v) { puts(v[2]); }\n' >"$scratch/$awkward"
export PWD
cd "$scratch" && lab . -s -C "$root" run "FILE=$awkward" 'ARGS=one *'
cd "$root" && [ "$(cat "$scratch/out")" = '*' ] && [ ! -e ran ] && [ ! -e "$scratch/ran" ]
verdict 'a file name is only a name, relative to where make was typed'
