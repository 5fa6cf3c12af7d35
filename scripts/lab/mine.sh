# shellcheck shell=sh disable=SC2034,SC2154
# The learner's file: which one it is, and its driver, in which no step of the book is linked.

# Sets `folders` to one exercise that has a starter, `mine` to the learner's file in it, `template`
# to what that starts as, and `source` to its path from the working folder.
choose_practice() {
    choose_exercises
    if [ -n "$among_many" ]; then
        next=$(next_task)
        refuse "make $goal is for one exercise; name it with EX=${next:+. Your next is: $next}"
    fi
    [ -f "$root/$folders/starter.cu" ] || refuse "$(topic_of "$folders") has no kernel to write"
    mine=mine.cu template=starter.cu
    if [ -n "$bug" ]; then
        bug=${bug%.cu}
        case $bug in *[!a-z0-9-]*) template='' ;; *) template=bugs/$bug.cu ;; esac
        [ -f "$root/$folders/$template" ] ||
            refuse "BUG=$bug: $(topic_of "$folders") has no such bug; it has $(bugs_of "$folders" | xargs)"
        mine=mine-$bug.cu
    fi
    source=$root/$folders/$mine
    source=${source#"$(pwd -P)"/}
}

hand_out() {
    if [ ! -e "$source" ] && [ ! -L "$source" ]; then
        (set -C && cat "$root/$folders/$template" >"$source") || exit 2
        say "Copied $template to $source, which is yours to edit."
    fi
    [ -f "$source" ] || refuse "$source is not a file"
}

# optional_flags VARIANT: what the exercise's files are compiled with, for the libraries that were found.
optional_flags() {
    cat "$root/build/$1/$folders"/optional/*.compile 2>/dev/null
}

relocatable_flag() {
    ! grep -q '^RELOCATABLE *:*= *[^ ]' "$root/$folders/Makefile" || echo -rdc=true
}

# link_mine TOOL PROGRAM, for the emulator. TOOL is check, count or empty.
link_mine() {
    # shellcheck disable=SC2046 # A list of flags.
    "$root/build/bin/cuemu" ${1:+--$1} --strict -Wall -I "$root/Common" -I "$root/$folders" \
        $(relocatable_flag) $(optional_flags cpu) -c "$source" -o "$2.o" || return
    link_practice "$2" build/cpu build/bin/cuemu ${1:+--$1}
}

compile_mine_with_nvcc() {
    # shellcheck disable=SC2046 # A flag or none.
    compile_with_nvcc "-I$scratch/Common/../$folders" $(relocatable_flag) "$@"
}

link_mine_for_gpu() (
    # shellcheck disable=SC2046 # A list of flags.
    compile_mine_with_nvcc -c $(optional_flags "$variant") -o "$1.o" || exit
    # shellcheck disable=SC2086 # Lists of flags.
    link_practice "$1" "build/$variant" "$nvcc" $arch_flags $libraries
)

# link_practice PROGRAM BUILD_FOLDER COMPILER [FLAG ...]
link_practice() (
    program=$1 practice=$2/$folders/practice.a harness=$2/libharness.a formats=$2/libformats.a
    cd "$root" || exit
    optional=$(cat "$2/$folders"/optional/*.link 2>/dev/null)
    shift 2
    [ -f "$formats" ] || formats=$harness
    # shellcheck disable=SC2086 # Lists of flags.
    "$@" "$program.o" "$harness" "$practice" "$formats" "$harness" $optional ${optional:+$extra_flags} -lm \
        -o "$program" 2>"$program.link" && exit
    sed '/in function/d; /^collect2/d; s/.*: undefined/undefined/' "$program.link" >&2
    launcher=$(sed -n 's/.*MINE(\([a-z0-9_]*\),.*/\1/p' "$folders/test.c")
    say "$mine must define $launcher exactly as solution.h declares it, and cannot call the book's steps:"
    awk -v "name= $launcher(" 'index($0, name) { inside = 1 } inside; /;/ { inside = 0 }' "$folders/solution.h" >&2
    exit 1
)

# Builds what link_mine needs.
build_for_mine() {
    kept=$variant kept_flags=$arch_flags
    variant=count arch_flags=''
    build practice "$folders"
    variant=$kept arch_flags=$kept_flags
}

# For STEP=mine with any command: sets `driver`.
build_mine() {
    choose_practice
    [ -f "$source" ] || refuse "STEP=mine: there is no $mine yet; make try starts one"
    make_scratch
    driver=$scratch/mine
    if [ -n "$why_emulated" ]; then
        build_for_mine
        link_mine "${variant#cpu}" "$driver" >&2 || exit 2
    else
        build practice "$folders"
        link_mine_for_gpu "$driver" >&2 || exit 2
    fi
}

# book_answer FOLDER: prints solution.cu, with the step that the driver names in the learner's place.
book_answer() {
    tr -d '\n' <"$1/test.c" | sed 's/.*MINE(\([a-z0-9_]*\), *\([a-z0-9_]*\)).*/#define \2 \1/'
    echo
    cat "$1/solution.cu"
}
