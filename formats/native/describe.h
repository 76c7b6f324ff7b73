/* A fused step in the terms of the sweep, as if all of its rows were one task. */
#ifndef SPG_FORMATS_NATIVE_DESCRIBE_H
#define SPG_FORMATS_NATIVE_DESCRIBE_H

#include "formats/backend.h"
#include "formats/native/sweep.h"

spg_gathering spg_describe_gathering(const spg_csr *csr, const spg_step *step);
spg_finishing spg_describe_finishing(const spg_csr *csr, const spg_step *step);

#endif
