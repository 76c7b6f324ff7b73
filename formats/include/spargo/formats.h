/* Sparse tensors, all of their operations, and the back ends. */
#ifndef SPARGO_FORMATS_H
#define SPARGO_FORMATS_H

#include <spargo/backend.h>
#include <spargo/sparse.h>

#endif
