# shellcheck shell=sh disable=SC2154,SC2016
# make's commands and variables.

first=Exercises/Chapter02/Exercise01-vector-multiply

while IFS='|' read -r variables message; do
    # shellcheck disable=SC2086 # A list of variables.
    lab . run $variables
    fails_with "^error: .*$message" && [ "$(grep -c '^error' "$scratch/err")" -eq 1 ]
    verdict "make run $variables is refused with: $message"
done <<'CASES'
EX=nothing|EX=nothing: no such exercise; there are vector-multiply,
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
succeeds_with 'CPU emulator \(no nvcc on the PATH\)' && succeeds_with 'emulated ms'
verdict 'the header says why the emulator is used'

SIZE=size BLOCK=2048 STEP=none lab $first run BACKEND=cpu
succeeds_with '1,048,576 pairs.*block 256'
verdict 'the environment sets no variable'
unset SIZE BLOCK STEP

lab . list
succeeds_with '^chapter 10 +reduction +[a-z]'
verdict 'make list describes the exercises'

awkward='a $(shell touch ran) `touch ran`;'"'"' "b".cu'
printf '#include <stdio.h>\nint main(int, char **v) { puts(v[2]); }\n' >"$scratch/$awkward"
export PWD
cd "$scratch" && lab . -s -C "$root" run "FILE=$awkward" 'ARGS=one *'
cd "$root" && [ "$(cat "$scratch/out")" = '*' ] && [ ! -e ran ] && [ ! -e "$scratch/ran" ]
verdict 'a file name is only a name, relative to where make was typed'
