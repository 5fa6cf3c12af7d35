// `make explain FILE=x.cu`: presents the counts that a program has left behind.
#include "harness/output/output.h"

int main(int count, char **arguments) {
    read_arguments(count, arguments);
    const char *output = argument("OUTPUT");
    bool json = wants_json();

    Kernels kernels = take_kernels();
    if (kernels.count == 0)
        refuse("no kernel ran to its end, so there is nothing to explain; make check says why a "
               "launch fails");
    if (!json)
        printf("\nCounted on the emulator · occupancy for %s\n", describe_architecture().chars);
    for (const Kernel *kernel = kernels.items; kernel < kernels.items + kernels.count; kernel++) {
        if (json) json_row(NULL, NULL, "cuemu");
        if (json && !isnan(kernel->counts.predicted_ms)) json_string("predicted_size", "as it ran");
        show_kernel(kernel);
    }
    if (output) write_picture(output);
    free_kernels(&kernels);
    return checked_status(0);
}
