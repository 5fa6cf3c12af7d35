# shellcheck shell=sh disable=SC2154
# make try, hint and progress: their verdicts, and their care for the learner's files.

copy_lab
first=$copy/Exercises/Chapter02/Exercise01-vector-multiply
right='size_t i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) p[i] = a[i] * b[i];'
launch='k<<<ceil_div(n, block), block>>>(a, b, p, n);'

# attempt KERNEL_BODY LAUNCHER_BODY
attempt() {
    cat >"$first/mine.cu" <<SOURCE
#include "solution.h"
#include "utils.cuh"
__global__ void k(const float *a, const float *b, float *p, size_t n) { $1 }
void multiply_mine(const float *a, const float *b, float *p, size_t n, int block) { if (!n) return; $2 }
SOURCE
    lab "$first" try BACKEND=cpu
}

while IFS='|' read -r kernel launcher message; do
    attempt "${kernel:-$right}" "${launcher:-$launch}"
    [ "$status" -ne 0 ] && grep -Eq -- "$message" "$scratch/out" && grep -q '^Not solved' "$scratch/out"
    verdict "make try says: $message"
done <<'CASES'
oops||mine.cu:3:.*error
__shared__ float t[blockDim.x];||needs a constant size
__shared__ float t[];||must be declared extern
extern __shared__ float s[]; extern __shared__ float t[]; s[0] = a[0]; p[0] = t[1];||warning: t starts at the same address as s
__shared__ float t[256]; size_t i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) p[i] = t[threadIdx.x] = a[i] * b[i];||out-of-bounds: .*t\[256\]
size_t i = blockIdx.x * 256 + threadIdx.x; if (i < n) p[i] = a[i] * b[i];||passes with BLOCK=256
|multiply_per_element(a, b, p, n, block);|cannot call the book's steps
unsigned x; asm volatile("mov.u32 %0, %%pm1;" : "=r"(x)); p[0] = x;||mine.cu:3: error: the emulator does not have .*%pm1
p[0] = __shfl(a[0], 0);||identifier "__shfl" is undefined
for (size_t i = 0; i < n; i *= 2) p[i] = a[i];||stopped after 5 s.*SIZE=1 BLOCK=256
|p[0] = a[0];|device-pointer: the host reads a\[0\]
|abort();|crashed on the host, at SIZE=1
|exit(0);|ended the program
|for (;;) puts("more and more");|prints without end
for (size_t i = 0; i < n; i++) p[i] = a[i] * b[i];|k<<<1, 1>>>(a, b, p, n);|1 busy threads, and the budget is at least
|float *h = (float *)malloc(8 * n); cudaMemcpy(h, a, 4 * n, cudaMemcpyDefault); cudaMemcpy(h + n, b, 4 * n, cudaMemcpyDefault); for (size_t i = 0; i < n; i++) h[i] *= h[n + i]; cudaMemcpy(p, h, 4 * n, cudaMemcpyDefault); free(h);|kernels must do all of the work
size_t i = blockIdx.x * blockDim.x + threadIdx.x; float x = a[i]; if (i < n) p[i] = x * b[i];||out-of-bounds: thread 1 of block 0 reads a\[1\]
CASES

attempt "$right" "$launch"
lab "$copy" progress
succeeds_with '\[x\] vector-multiply' && succeeds_with 'Next: make try EX=grid-stride-fill'
verdict 'a pass shows in make progress'

cp "$first/mine.cu" "$scratch/solved.cu"
lab "$first" try BUG=end-missing BACKEND=cpu
lab "$first" try BUG=../starter
fails_with 'no such bug; it has end-missing' && cmp -s "$first/mine.cu" "$scratch/solved.cu" &&
    cmp -s "$first/mine-end-missing.cu" "$first/bugs/end-missing.cu"
verdict 'a bug hunt has a file of its own'

echo '// An edit.' >>"$first/mine.cu"
lab "$first" try BACKEND=cpu SIZE=10
lab "$copy" progress FORMAT=json
succeeds_with '"vector-multiply", "chapter": 2, "state": "changed"'
verdict 'an edit unsolves it, and a pass at one size does not count'

for number in 1 2 3; do
    lab "$first" hint
    succeeds_with "^Hint $number of 3" && [ "$(grep -c '^Hint' "$scratch/out")" -eq 1 ]
    verdict "make hint gives hint $number"
done

awk '{ printf "%s\r\n", $0 }' "$scratch/solved.cu" >"$first/mine.cu"
mv "$copy/build" "$scratch/kept-build" && mkdir "$copy/build"
lab "$copy" clean
[ ! -d "$copy/build" ] && mv "$scratch/kept-build" "$copy/build" && lab "$copy" progress &&
    succeeds_with '\[x\] vector-multiply' && [ -f "$first/mine-end-missing.cu" ]
verdict 'progress and files survive make clean, and other line ends'

# Waits until the watching make has printed a line that matches.
await() {
    for _ in $(seq 300); do
        grep -q "$1" "$scratch/out" && return
        sleep 0.2
    done
    return 1
}
(cd "$first" && exec ../../../build/bin/lab try WATCH=1 BACKEND=cpu) >"$scratch/out" 2>&1 &
watcher=$!
await '^Watching' && echo oops >>"$first/mine.cu" && await 'it does not compile'
verdict 'WATCH=1 tries again after a save'
kill $watcher
wait $watcher 2>/dev/null
