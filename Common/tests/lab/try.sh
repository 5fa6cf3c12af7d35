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
for (size_t i = 0; i < n; i *= 2) p[i] = a[i];||mine.cu:3: error: block 0 of k is still in this loop after 5 s
|p[0] = a[0];|device-pointer: the host reads a\[0\]
|abort();|mine.cu:4: error: host code called abort
|*(volatile int *)(n - 1) = 1;|mine.cu:4: error: host code followed a null
|volatile int none = n - 1; k<<<block / none, 1>>>(a, b, p, n);|mine.cu:4: error: host code divided an integer by zero
|for (timespec t = {1, 0};;) nanosleep(&t, NULL);|stopped after 5 s.*SIZE=1 BLOCK=256
unsigned short i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) p[i] = a[i] * b[i];||SIZE=100003
|k<<<block > 1 && ceil_div(n, block) > 65535 ? 65535 : ceil_div(n, block), block>>>(a, b, p, n);|^FAIL  large sizes
size_t i = blockIdx.x * blockDim.x; for (size_t j = i; j < n && j < i + blockDim.x && !threadIdx.x; j++) p[j] = a[j] * b[j]; if (threadIdx.x && i + threadIdx.x < n) (void)((const volatile float *)a)[i + threadIdx.x];||busy threads, and the budget
|exit(0);|ended the program
|for (;;) puts("more and more");|prints without end
for (size_t i = 0; i < n; i++) p[i] = a[i] * b[i];|k<<<1, 1>>>(a, b, p, n);|1 busy threads, and the budget is at least
|float *h = (float *)malloc(8 * n); cudaMemcpy(h, a, 4 * n, cudaMemcpyDefault); cudaMemcpy(h + n, b, 4 * n, cudaMemcpyDefault); for (size_t i = 0; i < n; i++) h[i] *= h[n + i]; cudaMemcpy(p, h, 4 * n, cudaMemcpyDefault); free(h);|kernels must do all of the work
size_t i = blockIdx.x * blockDim.x + threadIdx.x; float x = a[i]; if (i < n) p[i] = x * b[i];||out-of-bounds: thread 1 of block 0 reads a\[1\]
CASES

{ echo '#include "solution.cu"' && cat "$first/mine.cu"; } >"$scratch/including.cu" && mv "$scratch/including.cu" "$first/mine.cu"
lab "$first" try BACKEND=cpu
[ "$status" -ne 0 ] && grep -q 'it includes solution.cu' "$scratch/out"
verdict "the book's answer cannot be included"

attempt "$right"' if (i < n) printf("thread %zu has written its product\n", i);' "int idle; cudaMemset(p, 1, 4); $launch"
succeeds_with '^Solved' && ! succeeds_with 'has written'
verdict 'a right kernel may print once a thread'
[ "$(grep -c 'warning.*"idle"' "$scratch/out")" -eq 1 ] && [ "$(grep -c 'warning: bad-copy' "$scratch/out")" -eq 1 ]
verdict "make try shows nvcc's warnings and the checker's, once"

lab "$copy" progress
succeeds_with '\[x\] vector-multiply' && succeeds_with 'Next: make try EX=first-program'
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
mkdir "$copy/build/report" && touch "$copy/build/report/report.jsonl" "$copy/build/report/report.html"
lab "$copy" clean
[ "$(cd "$copy" && find build -type f)" = build/report/report.jsonl ] && rm -r "$copy/build" && mv "$scratch/kept-build" "$copy/build" && lab "$copy" progress &&
    succeeds_with '\[x\] vector-multiply' && [ -f "$first/mine-end-missing.cu" ]
verdict 'progress, files and saved runs survive make clean, and other line ends'

cp "$first/mine.cu" "$scratch/kept.cu"
ln -s "$first/mine.cu" "$scratch/levels.txt"
for output in "$first/mine.cu" "$scratch/levels.txt" "$copy/.progress"; do
    lab "$copy" run EX=bfs SIZE=9 "OUTPUT=$output"
    fails_with 'would be lost' && cmp -s "$first/mine.cu" "$scratch/kept.cu"
    verdict "OUTPUT=${output##*/} does not replace the learner's work"
done

# A file cannot grow, as on a full disk.
(cd "$first" && ulimit -f 0 && ../../../build/bin/lab try BUG=only-one-block-right BACKEND=cpu 2>&1; echo $?) | cat >"$scratch/out"
grep -q '^error: cannot write mine-only' "$scratch/out" && [ -z "$(find "$first" -name 'mine-only*')" ]
verdict 'on a full disk, no empty file is handed out'
mv "$copy/.progress" "$scratch/progress" && mkdir "$copy/.progress"
lab "$first" try BACKEND=cpu
fails_with '.progress' && ! grep -q '^Solved' "$scratch/out"
verdict '"Solved" is said only when it has been recorded'
rmdir "$copy/.progress" && mv "$scratch/progress" "$copy/.progress"

lab "$copy" test EX=streams BUG=some-chunks-late
fails_with 'make try EX=streams BUG=some-chunks-late starts one'
verdict 'BUG names a file of the learner for any command'
cp "$copy"/Exercises/*/*-streams/bugs/some-chunks-late.cu "$(echo "$copy"/Exercises/*/*-streams)/mine-some-chunks-late.cu"
lab "$copy" test EX=streams BUG=some-chunks-late BLOCK=256
fails_with 'missing-sync|failed'
verdict 'make test does not pass a step that is right by luck'

# A real warning would fail a build with WERROR=1.
echo '#pragma message "a remark of the compiler"' >>"$first/tuned.cu"
for build in fresh cached; do
    lab "$first" check BACKEND=cpu SIZE=10
    grep -q 'a remark of the compiler' "$scratch/err"
    verdict "make check shows what the compiler says, from a $build build"
done
cp -p Exercises/Chapter02/Exercise01-vector-multiply/tuned.cu "$first"

# Waits until the watching make has printed a line that matches.
await() {
    for _ in $(seq 300); do
        grep -q "$1" "$scratch/out" && return
        sleep 0.2
    done
    return 1
}
(cd "$first" && eval "exec ../../../build/bin/lab try $settings WATCH=1 BACKEND=cpu") >"$scratch/out" 2>&1 &
watcher=$!
await '^Watching' && echo oops >>"$first/mine.cu" && await 'it does not compile'
verdict 'WATCH=1 tries again after a save'
kill $watcher
wait $watcher 2>/dev/null
