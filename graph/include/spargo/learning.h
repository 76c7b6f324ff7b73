#ifndef SPARGO_LEARNING_H
#define SPARGO_LEARNING_H

#include <spargo/graph.h>

#endif
