#ifndef SPARGO_PARTITION_H
#define SPARGO_PARTITION_H

#include <spargo/graph.h>

#endif
