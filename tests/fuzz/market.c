/* Matrix Market. */
#include "tests/fuzz/harness.h"

void exercise(unsigned switches, const uint8_t *bytes, size_t size)
{
    read_as_graph(as_file(bytes, size), SPG_FORMAT_MATRIX_MARKET, switches);
}
