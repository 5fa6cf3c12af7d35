// Plain C that calls the runtime.
#include "scale.h"
#include <stdio.h>

int report(int wrong) {
    struct cudaDeviceProp device;
    if (cudaGetDeviceProperties(&device, 0) != cudaSuccess) return 1;
    printf("%d wrong on %s\n", wrong, device.name);
    return wrong != 0;
}
