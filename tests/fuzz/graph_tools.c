/* GML, Pajek, and what is made of Expat's events in GraphML. */
#include "tests/fuzz/harness.h"

void exercise(unsigned switches, const uint8_t *bytes, size_t size)
{
    static const spg_file_format FORMATS[] = {SPG_FORMAT_GML, SPG_FORMAT_PAJEK, SPG_FORMAT_GRAPHML,
                                              SPG_FORMAT_AUTO};
    read_as_graph(as_file(bytes, size), FORMATS[switches & 3], switches);
}
