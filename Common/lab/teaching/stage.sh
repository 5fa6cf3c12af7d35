#!/bin/sh
# Makes the only lab that a submission sees: the emulator, the headers, and one exercise's driver,
# with no step of the book. The driver gets its seal, and hides every name that no header offers.
# Usage: stage.sh ROOT EXERCISE_FOLDER STAGE COMPILER...
set -eu
cd "$1"
folder=$2 stage=$3
shift 3
built=build/cpu/$folder
mkdir -p "$stage/build/bin" "$stage/build/include" "$stage/build/lib" "$stage/$built" "$stage/$folder" "$stage/Common"
for file in build/bin/cuemu build/bin/teach build/lib/libcuemu*.a "$built"/mine.* "$built/facts.json" \
    Common/*.h Common/*.cuh "$folder"/*.cuh "$folder"/*.h "$folder/starter.cu"; do
    [ ! -f "$file" ] || cp "$file" "$stage/$file"
done
cp -R build/include/cuemu "$stage/build/include"
: >"$stage/$folder/test.c" # It makes the folder an exercise.

harness=$stage/build/cpu/libharness.a sealed=$stage/sealed.o
objcopy --redefine-sym main=driver_main build/cpu/libharness.a "$harness"
for library in "$harness" "$stage/build/lib/libcuemu-count.a"; do
    objcopy --redefine-sym fopen=sealed_fopen --redefine-sym getenv=sealed_getenv "$library"
done
"$@" -r -nostdlib -Wl,--wrap=predict_steps,-u,tuned_workspace build/cpu/Common/harness/commands/seal/seal.c.o \
    -Wl,--start-group "$harness" "$built/practice.a" -Wl,--end-group -o "$sealed"
cd "$stage"
for header in Common/*.h Common/*.cuh "$folder"/*.cuh "$folder/solution.h"; do
    [ ! -f "$header" ] || sed 's,//.*,,' "$header"
done | grep -o '[A-Za-z_0-9]*(' | tr -d '(' | sort -u >offered
# The emulator looks for the driver's settings under names of its own.
objcopy --wildcard --keep-global-symbols=offered -G main -G 'sealed_*' -G 'cuemu_*' "$sealed"
rm "$harness" offered
ar rcs "$harness" "$sealed"
ar rcs "$built/practice.a"

# What judge.c does to a submission's object. It may not put a function of its own in the place of
# one that the driver calls, nor reach what the verdict rests on, nor run ahead of the seal.
{
    echo '-R .preinit_array* -R .rela.preinit_array*'
    nm -gP "$sealed" build/lib/libcuemu*.a 2>/dev/null |
        awk 'NF > 1 && $1 !~ /_mine$|^main$|^_GLOBAL_|^DW\./ { print "-L " $1 }' | sort -u
    for name in sealed_fopen sealed_getenv cuemu_errors_found cuemu_bytes_to_host cuemu_bytes_to_device \
        cuemu_call_fails cuemu_elapsed_ms; do
        echo "--redefine-sym $name=not_for_submissions_$name"
    done
} >disarm.txt
rm "$sealed"
chmod -R a+rX,go-w .
