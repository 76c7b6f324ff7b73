/* .npy and .npz. A zip's checksums would stop nearly every mutation, so a bundle's seed is a tar,
 * which the same code reads and whose members have none. */
#include "tests/fuzz/harness.h"

void exercise(unsigned switches, const uint8_t *bytes, size_t size)
{
    if (switches & 1)
        read_as_features(as_file(bytes, size), switches);
    else
        read_as_graph(as_file(bytes, size), SPG_FORMAT_AUTO, switches);
}
