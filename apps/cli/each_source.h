/* `pagerank --each-source`: the best nodes for each of many sources. */
#ifndef SPARGO_CLI_EACH_SOURCE_H
#define SPARGO_CLI_EACH_SOURCE_H

#include "session.h"

/* Refuses the flags that do not go with it, or that make no sense without it. */
spg_status check_each_source(session *self);

/* Once the inputs are read. */
spg_status rank_each_source(session *self);

#endif
