#!/bin/sh
# shellcheck disable=SC2154
# Stands in for the tool whose name it is given, on the machine that the file beside it describes.
# As `program`, it is what its nvcc has built of a kernel.
folder=$(dirname "$0")
set -a
# shellcheck source=/dev/null
. "$folder/machine"

compile() {
    if [ "$REFUSES" ] && ! echo "$*" | grep -q -- '-ccbin g++-12'; then
        echo 'host_config.h:132:2: error: #error -- unsupported GNU version! gcc versions later than 12 are not supported!' >&2
        exit 1
    fi
    for word; do
        case $word in *.cu) [ "$FUNCTIONAL" ] || ! grep -q '<functional>' "$word" || exit 1 ;; esac
    done
    case $* in *probe.c*) built=probe ;; *) built=program ;; esac
    while [ "$1" != -o ]; do shift; done
    printf '#!/bin/sh\nexec "%s" "$@" # %s\n' "$folder/$built" "$CHILDREN" >"$2" && chmod +x "$2"
}

profile() {
    while [ $# -gt 0 ] && [ "$1" != --log-file ]; do shift; done
    [ $# -eq 0 ] || exec >"$2"
    [ "$COUNTERS" ] || { echo '==ERROR== ERR_NVGPUCTRPERM - The user does not have permission' && exit 1; }
    [ ! -f "$folder/table" ] || cat "$folder/table"
}

case ${0##*/}:$* in
nvcc:--version) echo "Cuda compilation tools, release $((TOOLKIT / 1000)).$((TOOLKIT % 1000 / 10)), V$REFUSES" ;;
nvcc:--list-gpu-code) for target in $TARGETS; do echo "sm_$target"; done ;;
nvcc:*) compile "$@" ;;
probe:*) exec "$folder/real-probe" "$@" ;;
program:*) [ -z "$KERNEL_ERROR" ] || { printf '%s\nit cannot\n' "$KERNEL_ERROR" && exit 1; } ;;
nvidia-smi:-L) [ "$DRIVER" -ne 0 ] && echo 'GPU 0: Stand-in GPU (UUID: GPU-0)' ;;
nvidia-smi:*) [ "$DRIVER" -ne 0 ] && echo 555.42 ;;
lspci:*) [ -z "$GPU" ] || echo '01:00.0 VGA compatible controller: NVIDIA Corporation Stand-in' ;;
uname:*) echo "$KERNEL" ;;
compute-sanitizer:*) [ "$SANITIZES" ] ;;
ncu:*) profile "$@" ;;
esac
