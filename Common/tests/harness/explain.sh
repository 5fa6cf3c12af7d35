# shellcheck shell=sh disable=SC2154,SC2034
# make explain and sweep.

lab . explain FILE=Common/tests/emulator/programs/counted.cu FORMAT=json NVCC=no-such-nvcc ARCH=sm_86
while read -r kernel field value; do
    grep "\"kernel\": \"$kernel\"" "$scratch/out" | grep -q "\"$field\": ${value}[,}]"
    verdict "$kernel has $field $value"
done <<'CASES'
shifted global_load_sectors 5
shifted global_store_sectors 4
shifted global_bytes_least 256
shifted blocks_per_sm 16
shifted occupancy_limit "blocks"
divergent global_load_requests 2
divergent global_load_sectors 8
banks shared_store_conflicts 1
banks shared_load_conflicts 4
banks barriers 1
banks shared_bytes 768
by_value global_load_requests 3
by_value global_load_sectors 36
looked_up global_load_requests 1
colliding atomic_collisions 56
colliding busiest_address_atomics 16
colliding constant_replays 6
CASES
[ "$(grep -vc '^{.*}$' "$scratch/out")" -eq 0 ] && grep -q '"arch": "sm_86", "registers": [1-9]' "$scratch/out"
verdict "explain prints only JSON, with that GPU's registers"

lab . explain EX=matvec NVCC=no-such-nvcc "OUTPUT=$scratch/warp.svg"
succeeds_with '[0-9] registers a thread' &&
    succeeds_with '^Line [0-9]+ reads up to 32 sectors a request where 4' &&
    [ "$(grep -o "fill='#ffe9b0'" "$scratch/warp.svg" | wc -l)" -eq 32 ]
verdict 'explain names the strided load, and draws its 32 sectors'

lab . explain EX=reduction STEP=interleaved NVCC=no-such-nvcc
succeeds_with '17% +[0-9]+ \| +if \(t % \(2 \* stride\)'
verdict 'explain sets the active lanes beside the line'

lab . sweep EX=reduction STEP=sequential BLOCK='32, 96,256' SIZE=1000 BACKEND=cpu ARCH=sm_90 NVCC=no-such-nvcc
succeeds_with '^ +32 +ok .* 50% blocks' && succeeds_with '^ +96 +skip +needs .*power of two' &&
    succeeds_with '^ +256 +ok .*100% threads' && succeeds_with '^Predicted for the H100' && succeeds_with 'Best, as predicted'
verdict 'a sweep on the emulator charts counts and predicted times, and gives the reason for a skip'

lab . sweep EX=vector-multiply STEP=tuned SIZE=1e2,1e3 FORMAT=json
succeeds_with '"size": "1e2"' && succeeds_with '"size": "1e3"' && [ "$(wc -l <"$scratch/out")" -eq 2 ]
verdict 'a sweep over sizes prints an object for each'

while IFS='|' read -r words message; do
    # shellcheck disable=SC2086 # A list of words.
    lab . $words EX=vector-multiply
    fails_with "^error: .*$message"
    verdict "make $words is refused with: $message"
done <<'CASES'
sweep BLOCK=64,,128|empty item
sweep BLOCK=64,abc|BLOCK=abc
sweep BLOCK=64,2048|1 to 1024
sweep SIZE=1,000,000|not thousands
explain ARCH=sm_99|ARCH=sm_99: .*sm_90
explain OUTPUT=x.png|an .svg file
profile BACKEND=cpu|needs a GPU
CASES
