# shellcheck shell=sh disable=SC2154
# The lab on a small, old card, and on GPUs whose tools or libraries fail.

card='CARD=gtx1650-wsl BACKEND=cpu ARCH='
# shellcheck disable=SC2086 # A list of variables.
{
    lab . run EX=device-query FORMAT=json $card
    succeeds_with '"compute_capability": "7.5".*"threads_per_sm": 1024'
    verdict 'the emulator presents the card'

    printf '__global__ void k() {}\nint main() { int *p; cudaMallocManaged(&p, 4); k<<<1, 1>>>();\n*p = 1; }' >"$scratch/early.cu"
    lab . run "FILE=$scratch/early.cu" $card
    fails_with 'early.cu:3: error: host code touched managed memory'
    verdict 'without concurrent access, managed memory is the kernels until the host waits'

    copy_lab
    for topic in ${EVERY:+vector-multiply tensor-matmul host-memory}; do
        exercise=$(echo "$copy"/Exercises/*/Exercise??-"$topic")
        lab "$exercise" try BACKEND=cpu ARCH=
        book_answer "$exercise" >"$exercise/mine.cu"
        lab "$exercise" try $card
        succeeds_with '^Solved' && succeeds_with '^(ok .*on an emulated GTX 1650|skip  the GPU: your step needs)'
        verdict "a right answer to $topic is solved, whether or not the card can run it"
    done
}

# shellcheck source=Common/tests/lab/stand-ins/machine.sh
. Common/tests/lab/stand-ins/machine.sh
on_machine SANITIZES= check BACKEND=gpu FILE=Common/make/doctor.cu
fails_with 'fails even a right program on this machine'
verdict "a sanitizer that cannot start is not taken for the program's fault"
on_machine CHILDREN=cudaCDP2LaunchDeviceV2 check BACKEND=gpu FILE=Common/make/doctor.cu
[ "$status" -eq 0 ] && grep -q 'memcheck: clean' "$scratch/err" && ! grep -q racecheck "$scratch/err"
verdict 'a program whose kernels launch kernels gets memcheck alone'
on_machine FUNCTIONAL= doctor
succeeds_with '^cause +.*<functional>' && succeeds_with '^fix +.*g\+\+-10'
verdict 'make doctor tries the standard library'

copy_lab
rm -rf "$scratch/few" && mkdir -p "$scratch/few/Exercises/Chapter02"
cp -Rp "$copy/Makefile" "$copy/Common" "$copy/build" "$scratch/few"
for topic in Exercise01-broken Exercise02-huge Exercise03-sound; do
    cp -Rp "$copy/Exercises/Chapter02/Exercise01-vector-multiply" "$scratch/few/Exercises/Chapter02/$topic"
done
echo oops >>"$scratch/few/Exercises/Chapter02/Exercise01-broken/solution.cu"
sed -i 's/"2^20"/"2^40"/' "$scratch/few/Exercises/Chapter02/Exercise02-huge/test.c"
lab "$scratch/few" run BACKEND=cpu
fails_with '^left out: huge' && grep -q '^1 exercises passed; FAILED: broken$' "$scratch/out"
verdict 'an exercise that does not build, or does not fit, does not end the run'
