#include "toolkit.h"
#include "base/process.h"
#include "commands.h"

#include <stdlib.h>
#include <string.h>

// Toolkits are laid out in several ways, so nvcc is asked what it would do.
static bool examine(const char *nvcc, Toolkit *found) {
    Words command = {0};
    add_word(&command, nvcc);
    add_split(&command, "-dryrun -E -x c /dev/null -ccbin", " ");
    add_word(&command, default_cxx_compiler());
    const char *log = temporary_path(".txt");
    bool runs = run_program(command, NULL, log) == 0;
    const char *plan = read_text(log);
    const char *minor = after(plan, "-D__CUDACC_VER_MAJOR__=13 -D__CUDACC_VER_MINOR__=", " ");
    if (!runs || !minor) return false;
    const char *named = after(plan, "#$ INCLUDES=\"-I", "\"");
    const char *headers = realpath(named ? named : "/usr/include", NULL);
    if (!headers || !exists(format("%s/crt/host_defines.h", headers))) return false;
    *found = (Toolkit){
        .nvcc = nvcc,
        .headers = headers,
        .libraries = format("%s/../lib", headers),
        .version_macros =
            format("-D__CUDACC_VER_MAJOR__=13 -D__CUDACC_VER_MINOR__=%s -D__CUDACC_VER_BUILD__=%s",
                   minor, after(plan, "-D__CUDACC_VER_BUILD__=", " "))};
    return exists(format("%s/cuda_runtime.h", headers));
}

// People link cuemu under nvcc's name.
static bool is_cuemu(const char *program) {
    const char *path = realpath(program, NULL);
    return path && strcmp(file_name(path), "cuemu") == 0;
}

const Toolkit *toolkit(void) {
    static Toolkit found;
    if (found.nvcc) return &found;
    const char *const names[] = {setting("CUEMU_NVCC", "nvcc"), "nvcc"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *own = find_program(names[i]);
        if (own && !is_cuemu(own) && examine(own, &found)) return &found;
    }
    const char *cached = fetched_nvcc();
    if (!examine(cached, &found))
        fail("cuemu: %s does not work; delete its folder to have it fetched again", cached);
    return &found;
}
