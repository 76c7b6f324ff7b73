/* Edge lists, adjacency lists, METIS and DIMACS. Half of the adjacency lists are SIF, and a matrix
 * is read where an edge list looks like one. */
#include "tests/fuzz/harness.h"

void exercise(unsigned switches, const uint8_t *bytes, size_t size)
{
    static const spg_file_format FORMATS[] = {SPG_FORMAT_EDGE_LIST, SPG_FORMAT_ADJACENCY_LIST,
                                              SPG_FORMAT_METIS, SPG_FORMAT_DIMACS};
    const spg_file_format format = FORMATS[switches & 3];
    const bool is_sif = format == SPG_FORMAT_ADJACENCY_LIST && size % 2 == 1;
    read_as_graph(as_file(bytes, size), is_sif ? SPG_FORMAT_SIF : format, switches);
}
