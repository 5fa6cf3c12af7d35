# shellcheck shell=sh disable=SC2154,SC2034
# What first-program says of each mistake in the host's code, beyond those of its bugs.

copy_lab
folder=Exercises/Chapter02/Exercise00-first-program
cp Common/tests/exercises/first-program/mistakes.cu "$copy/$folder/solution.cu"
lab "$copy/$folder" run BACKEND=cpu SIZE=1 PREDICT=0
succeeds_with '^whole +ok'
verdict 'one allocation, a late check of the launch and a copy as the wait are no mistakes'

while read -r mistake message; do
    MISTAKE=$mistake "$copy/build/cpu/$folder/driver" run SIZE=1 PREDICT=0 >"$scratch/out" 2>"$scratch/err"
    status=$?
    fails_with "$message"
    verdict "first-program says: $message"
done <<'CASES'
upload copies the bytes of only one array to the device
elements copies only 5 of the 8 bytes of x and y
launch launches no kernel
download never copies the result back
elapsed does not time the kernel with events
copies-timed do not time the kernel alone
swapped time is negative
seconds not the time that cudaEventElapsedTime gave
free leaks device memory
destroy creates 2 and destroys 1
unchecked-malloc does not check its first cudaMalloc
unchecked-create does not check its second cudaEventCreate
unchecked-upload does not check its second cudaMemcpy
unchecked-download does not check its third cudaMemcpy
unchecked-elapsed does not check its first cudaEventElapsedTime
unchecked-free does not check its first cudaFree
CASES
cp "$folder/solution.cu" "$copy/$folder"
