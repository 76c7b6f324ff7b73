/* Element types, and the devices that elements live on. */
#ifndef SPARGO_DTYPE_H
#define SPARGO_DTYPE_H

#include <spargo/base.h>

SPG_BEGIN_DECLARATIONS

typedef enum spg_dtype {
    SPG_DTYPE_AUTO = 0, /* in an argument: "let the call choose"; no tensor has it */
    SPG_BOOL,
    SPG_UINT8,
    SPG_INT8,
    SPG_INT16,
    SPG_INT32,
    SPG_INT64,
    SPG_FLOAT16,
    SPG_BFLOAT16,
    SPG_FLOAT32,
    SPG_FLOAT64,
    SPG_COMPLEX64,
    SPG_COMPLEX128
} spg_dtype;

typedef enum spg_device {
    SPG_DEVICE_CPU = 0,
    SPG_DEVICE_CUDA
} spg_device;

/* PyTorch's name ("float32"); NULL for what is no dtype. */
SPG_API const char *spg_dtype_name(spg_dtype dtype);

/* Bytes an element; 0 for what is no dtype. */
SPG_API size_t spg_dtype_size(spg_dtype dtype);

SPG_API bool spg_dtype_is_floating_point(spg_dtype dtype);
SPG_API bool spg_dtype_is_complex(spg_dtype dtype);

SPG_END_DECLARATIONS

#endif
