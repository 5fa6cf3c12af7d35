# shellcheck shell=sh disable=SC2154
# make doctor, and make run's choice of back end, on machines that are made of stand-in tools.

# shellcheck source=Common/tests/lab/stand-ins/machine.sh
. Common/tests/lab/stand-ins/machine.sh

no_driver='ERROR=cudaErrorInsufficientDriver DRIVER=0'
while IFS='|' read -r machine variables back_end cause fix; do
    # shellcheck disable=SC2086 # A list of variables.
    on_machine "$machine" doctor $variables
    succeeds_with "^back end +$back_end" && succeeds_with '^kernel +compiled, ran' &&
        succeeds_with "^cause +.*$cause" && succeeds_with "^fix +.*$fix"
    verdict "make doctor explains: $cause"
done <<CASES
|NVCC=no-such-nvcc|CPU|no nvcc on the PATH|(install a CUDA toolkit|bin to the PATH)
$no_driver GPU=||CPU|no GPU found|"driver version is insufficient", but no driver will help
$no_driver||CPU|the GPU has no working driver|install NVIDIA's driver
$no_driver GPU= KERNEL=5.15.1-microsoft-standard-WSL2||CPU|WSL2 has no NVIDIA driver|in Windows, never inside
ERROR=cudaErrorInsufficientDriver DRIVER=12020||CPU|for CUDA 12.2, older than the toolkit's 13.0|to 580 or later
ERROR=cudaErrorNoDevice|CUDA_VISIBLE_DEVICES=|CPU|CUDA_VISIBLE_DEVICES hides|unset
ERROR=cudaErrorSystemDriverMismatch||CPU|the runtime's own words|reboot
GPU=61||CPU|CUDA 13.0 starts at sm_75, and has dropped the GPU's sm_61|CUDA 12 toolkit
GPU=35 TOOLKIT=12000 TARGETS='50 90'||CPU|CUDA 12.0 starts at sm_50|CUDA 11.4
REFUSES=yes||CPU|refuses the host compiler.* gcc 12|-ccbin g\\+\\+-12
GPU=120 TOOLKIT=12000 TARGETS='50 90'||GPU.*compute_90|sm_120 is newer than CUDA 12.0|CUDA 13.0 toolkit
GPU=103||GPU.*compute_100|sm_103 is newer|none is needed
COUNTERS=||GPU.*sm_86|may not read the GPU's counters|RestrictProfilingToAdminUsers=0
CASES

on_machine '' doctor
succeeds_with '^toolkit +CUDA 13.0, ' && succeeds_with '^driver +555.42, for CUDA up to 13.0' &&
    succeeds_with '^devices +0: Stand-in GPU, sm_86, 8.0 GiB' && succeeds_with '^stb +[a-z]' &&
    succeeds_with '^MPI +.' && succeeds_with '^profiler +ncu can read' && ! succeeds_with '^cause'
verdict 'make doctor describes a sound machine, and blames nothing'

on_machine REFUSES=yes doctor 'FLAGS=-ccbin g++-12'
succeeds_with '^back end +GPU' && ! succeeds_with '^cause'
verdict 'a host compiler that FLAGS names is the one that is tried'

# doctor_fails_with PATTERN PATTERN
doctor_fails_with() {
    [ "$status" -ne 0 ] && grep -Eq "^cause +$1" "$scratch/out" && grep -Eq "^fix +$2" "$scratch/out"
}

on_machine KERNEL_ERROR=cudaErrorNoKernelImageForDevice doctor ARCH=sm_90
doctor_fails_with 'no kernel image: the build for sm_90 .* sm_86' 'leave ARCH out'
verdict 'make doctor fails on "no kernel image"'

on_machine 'KERNEL_ERROR=cudaErrorUnsupportedPtxVersion DRIVER=12020 TOOLKIT=12080' doctor ARCH=sm_75
doctor_fails_with 'the driver is for CUDA 12.2' 'update the driver, or'
verdict 'make doctor fails on PTX that is too new for the driver'

on_machine '' doctor CC=no-such-cc
doctor_fails_with 'no-such-cc not found' 'install a C and a C\+\+ compiler'
verdict 'make doctor fails without a compiler'

for machine in GPU=61 "$no_driver" 'ERROR=cudaErrorInsufficientDriver DRIVER=12020' REFUSES=yes; do
    on_machine "$machine" run EX=vector-multiply SIZE=10 STEP=tuned FORMAT=json
    succeeds_with '"backend": "cpu"' && grep -q '^warning: there is a GPU, but the emulator is used: .' "$scratch/err" &&
        grep -q '^To use the GPU, [a-z]' "$scratch/err"
    verdict "make run warns before it falls back, with $machine"
done

on_machine "$no_driver GPU=" run EX=vector-multiply SIZE=10
succeeds_with 'CPU emulator \(no GPU found\)' && ! grep -q warning "$scratch/err"
verdict 'without a GPU, make run does not warn'

for architecture in sm_90 sm_90a; do
    on_machine '' run EX=vector-multiply ARCH=$architecture
    fails_with "^error: no kernel image: the build for $architecture"
    verdict "make run refuses ARCH=$architecture on an sm_86"
done
