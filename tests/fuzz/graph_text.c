/* Edge lists, adjacency lists, METIS and DIMACS. */
#include "tests/fuzz/harness.h"

void exercise(unsigned switches, const uint8_t *bytes, size_t size)
{
    static const spg_file_format FORMATS[] = {SPG_FORMAT_EDGE_LIST, SPG_FORMAT_ADJACENCY_LIST,
                                              SPG_FORMAT_METIS, SPG_FORMAT_DIMACS};
    read_as_graph(as_file(bytes, size), FORMATS[switches & 3], switches);
}
