#ifndef SPARGO_PROPAGATOR_H
#define SPARGO_PROPAGATOR_H

#include <spargo/graph.h>

#endif
