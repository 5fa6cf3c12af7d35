# shellcheck shell=sh disable=SC2154
# A machine that is made of stand-in tools.

stand_ins=$scratch/stand-ins
mkdir -p "$stand_ins"
for tool in nvcc nvidia-smi lspci uname ncu compute-sanitizer probe program; do
    cp Common/tests/lab/stand-ins/tool.sh "$stand_ins/$tool" && chmod +x "$stand_ins/$tool"
done
${CC:-cc} -ICommon/tests/lab/stand-ins Common/make/probe.c -o "$stand_ins/real-probe"

# on_machine DIFFERENCES ARGUMENT ...: runs make on a sound machine, but for the differences.
on_machine() {
    cat >"$stand_ins/machine" <<MACHINE
ERROR=cudaSuccess DRIVER=13000 TOOLKIT=13000 GPU=86 TARGETS='100 120 75 80 86 89 90'
KERNEL=6.8.0-generic COUNTERS=yes REFUSES='' KERNEL_ERROR='' SANITIZES=yes FUNCTIONAL=yes CHILDREN=''
$1
MACHINE
    shift
    lab . "PATH=$stand_ins:$PATH" BACKEND= ARCH= CARD= NVCC=nvcc "$@"
}
