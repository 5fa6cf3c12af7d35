// Host code alone, which sees the runtime's header but no kernel.
#include "scale.h"
#include <vector>

int main() {
    std::vector<float> values(COUNT, 5);
    scale_and_shift(values.data(), COUNT, WIDTH);
    int wrong = cudaDeviceSynchronize() != cudaSuccess;
    for (float value : values) wrong += value != 5 * WIDTH + 6;
    return report(wrong);
}
