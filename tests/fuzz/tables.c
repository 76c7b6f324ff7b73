/* Features, node lists and display names. */
#include "tests/fuzz/harness.h"

void exercise(unsigned switches, const uint8_t *bytes, size_t size)
{
    read_as_features(as_file(bytes, size), switches);
}
