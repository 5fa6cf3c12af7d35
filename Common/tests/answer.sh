# shellcheck shell=sh
# book_answer FOLDER: prints solution.cu, with the step that the driver names in the learner's place.
# It reads the facts that a make try has left.
book_answer() {
    sed 's/.*"launcher": "\([^"]*\)", "answer": "\([^"]*\)".*/#define \2 \1/' \
        "${1%/Exercises/*}/build/cpu/Exercises/${1##*/Exercises/}/facts.json"
    cat "$1/solution.cu"
}
