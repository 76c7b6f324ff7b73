#ifndef SPARGO_ATTENTION_H
#define SPARGO_ATTENTION_H

#include <spargo/graph.h>

#endif
