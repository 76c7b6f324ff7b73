/* Dense tensors and all of their operations. */
#ifndef SPARGO_DENSE_H
#define SPARGO_DENSE_H

#include <spargo/tensor.h>

#endif
