# shellcheck shell=sh disable=SC2154
# An optional library, as it is installed and removed under an exercise in a copy of the lab.

copy_lab
exercise=$copy/Exercises/Chapter99/Exercise01-optional library=$scratch/library
mkdir -p "$exercise" "$library"
cat >"$exercise/Makefile" <<MAKEFILE
OPTIONAL = SEVEN
SEVEN_HEADER = seven.h
SEVEN_FUNCTION = seven
SEVEN_FLAGS = -I$library
SEVEN_LINK = -lno-such-library | -L$library -lseven -Xlinker -rpath -Xlinker $library
include ../../../Common/exercise.mk
MAKEFILE
cat >"$exercise/test.c" <<'DRIVER'
#include "harness/harness.h"
#ifdef HAVE_SEVEN
#include <seven.h>
static Text says(const Job *job) { return text("it says %d", job ? seven() : 0); }
#define SECOND .launcher = nothing, .cannot = says
#else
#define SECOND .missing = "install seven"
#endif
static void nothing(void) {}
static void prepare(Job *job) { job->bytes = 1; }
static void launch(const Job *job, AnyLauncher launcher) { if (job) launcher(); }
const Exercise exercise = {.topic = "optional", .size_form = "N", .emulator_size = "1", .block = "32",
    .steps = {{.name = "first", .launcher = nothing}, {.name = "second", SECOND}},
    .prepare = prepare, .reference = prepare, .launch = launch};
DRIVER

# second_is_skipped_with PATTERN
second_is_skipped_with() {
    lab "$exercise" test BACKEND=cpu SIZE=1 BLOCK=32
    succeeds_with "^second +skip +$1"
}

second_is_skipped_with 'install seven'
verdict 'without its library, a step is skipped with how to install it'

echo 'int seven(void);' >"$library/seven.h"
second_is_skipped_with 'install seven'
verdict 'a header alone is not the library'

echo 'int seven(void) { return 7; }' | ${CC:-cc} -shared -fPIC -x c - -o "$library/libseven.so"
second_is_skipped_with 'it says 7'
verdict 'a library that is installed later is used'

touch "$scratch/built"
second_is_skipped_with 'it says 7' &&
    [ -z "$(find "$copy/build/cpu/Exercises/Chapter99" -name driver -newer "$scratch/built")" ]
verdict 'finding it again rebuilds nothing'

rm "$library/libseven.so"
second_is_skipped_with 'install seven'
verdict 'a library that is removed is missed'
rm -r "${exercise%/*}"
