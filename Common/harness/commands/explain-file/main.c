// `make explain FILE=x.cu`: presents the counts that a program has left behind. Before the program
// is built, the command `vet` only refuses bad variables.
#include "base/file.h"
#include "harness/output/output.h"

int main(int count, char **arguments) {
    read_arguments(count, arguments);
    const char *output = argument("OUTPUT");
    bool json = wants_json();
    if (output) vet_svg_file(output);
    if (same(command_name(), "vet")) return 0;

    Kernels kernels = take_kernels();
    if (kernels.count == 0)
        refuse("no kernel ran to its end, so there is nothing to explain; make check says why a "
               "launch fails");
    if (!json)
        printf("\nCounted on the emulator · occupancy for %s\n", describe_architecture().chars);
    for (const Kernel *kernel = kernels.items; kernel < kernels.items + kernels.count; kernel++) {
        if (json) {
            json_row(NULL, NULL, "cuemu");
            json_kernel(kernel);
            json_end();
        } else {
            putchar('\n');
            print_kernel(kernel);
        }
        offer_for_picture(kernel);
    }
    if (output) write_picture(output);
    free_kernels(&kernels);
    return 0;
}
