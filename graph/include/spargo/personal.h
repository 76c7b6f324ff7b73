#ifndef SPARGO_PERSONAL_H
#define SPARGO_PERSONAL_H

#include <spargo/graph.h>

#endif
