#ifndef SPARGO_PLOT_H
#define SPARGO_PLOT_H

#include <spargo/graph.h>

#endif
