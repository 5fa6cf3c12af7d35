# shellcheck shell=sh disable=SC2154
# Finds the exercises, and runs a command on one or all of them.

all_folders() {
    (cd "$root" && for path in Exercises/Chapter*/Exercise*/test.c; do echo "${path%/*}"; done)
}

topic_of() {
    echo "${1##*/Exercise[0-9][0-9]-}"
}

chapter_of() {
    set -- "${1#Exercises/Chapter}"
    set -- "${1%%/*}"
    echo "${1#0}"
}

topics() {
    all_folders | sed 's,.*/Exercise[0-9]*-,,' | xargs | sed 's/ /, /g'
}

# Sets `folders`, and `among_many` if no exercise was singled out.
choose_exercises() {
    folders='' among_many=''
    if [ -n "$topic" ]; then
        for folder in $(all_folders); do
            [ "${folder##*/Exercise[0-9][0-9]-}" != "$topic" ] || folders=$folder
        done
        [ -n "$folders" ] || refuse "EX=$topic: no such exercise; there are $(topics)"
    elif [ "$make_folder" != "$root" ]; then
        folders=${make_folder#"$root"/}
    else
        folders=$(all_folders) among_many=yes
    fi
}

list_exercises() {
    for folder in $(all_folders); do
        printf 'chapter %-3s %-20s %s\n' "$(chapter_of "$folder")" "$(topic_of "$folder")" \
            "$(sed -n '1s/^# [^:]*: //p' "$root/$folder/README.md" 2>/dev/null)"
    done
}

clean() {
    choose_exercises
    if [ -n "$among_many" ]; then
        rm -rf "$root/build"
    else
        rm -rf "$root"/build/*/"$folders"
    fi
}

# build_from FOLDER: builds that exercise and a few after it, unless it is among those `built`.
# So a run of them all shows its first table early, and no compiler runs while a kernel is timed.
build_from() {
    case " $built " in *" $1 "*) return ;; esac
    # shellcheck disable=SC2086 # The folders' names have no spaces.
    built=$(printf '%s\n' $folders | sed -n "\\,^$1\$,,\$p" | head -n "$batch" | xargs)
    batch=$((3 * $(nproc)))
    # shellcheck disable=SC2086
    build drivers $built
}

# Runs each chosen driver. Counts those that pass in `passed`, and names the others in `failed`.
run_drivers() {
    passed=0 failed='' status=0 built='' batch=1
    for folder in $folders; do
        [ -n "$driver" ] || build_from "$folder"
        $runner "${driver:-$root/build/$variant/$folder/driver}" "$goal" "$@" "WHY_EMULATED=$why_emulated" \
            "AMONG_MANY=$among_many"
        status=$?
        case $status in
        0) passed=$((passed + 1)) ;;
        2) exit 2 ;;
        3) continue ;;
        *) failed="$failed $(topic_of "$folder")" ;;
        esac
        [ -z "$among_many" ] || [ "$format" = json ] || echo
    done
}

run_exercises() {
    choose_exercises
    if [ -n "$among_many" ] && [ -n "$input$output" ]; then
        refuse "INPUT and OUTPUT belong to one exercise; name it, as in EX=grayscale"
    fi
    choose_backend
    runner=execute
    if [ "$goal" = profile ]; then
        need_profiler
        make_scratch
        runner=profile_driver
    elif [ "$variant" = count ]; then
        build_resources
        runner=count_driver
    fi
    driver=''
    [ "$step" != mine ] || build_mine
    if [ "$goal" = all ]; then
        # shellcheck disable=SC2086 # The folders' names have no spaces.
        [ -n "$driver" ] || build drivers $folders
        say "Built in build/$variant${why_emulated:+, for the emulator ($why_emulated)}. Next: make run"
        return
    fi
    run_drivers "$@"
    [ -n "$among_many" ] || exit "$status"
    [ "$passed" -gt 0 ] || [ -n "$failed" ] || refuse "no exercise could run with these variables"

    [ "$format" != json ] || exec >&2
    echo "$passed exercises passed${failed:+; FAILED:$failed}"
    if [ "$goal" = test ]; then
        echo
        CC=$c_compiler CXX=$cxx_compiler sh "$root/Common/tests/run.sh" "BACKEND=${variant%%-*}" \
            "NVCC=$nvcc" "ARCH=$arch" "FLAGS=$extra_flags" "WERROR=$werror" || exit
    fi
    [ -z "$failed" ]
}
