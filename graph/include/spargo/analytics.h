#ifndef SPARGO_ANALYTICS_H
#define SPARGO_ANALYTICS_H

#include <spargo/graph.h>

#endif
