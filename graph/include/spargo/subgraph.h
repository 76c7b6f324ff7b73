#ifndef SPARGO_SUBGRAPH_H
#define SPARGO_SUBGRAPH_H

#include <spargo/graph.h>

#endif
