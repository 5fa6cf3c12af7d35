// NOLINTNEXTLINE(bugprone-suspicious-include): it is the code under test.
#include "../../../../Exercises/Chapter04/Exercise01-device-query/solution.cu"
