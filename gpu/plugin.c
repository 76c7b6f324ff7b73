#include "gpu/operations.h"

const spg_gpu_plugin SPG_GPU_PLUGIN = {
    .interface = SPG_GPU_INTERFACE,
    .cuda_major = CUDART_VERSION / 1000,
    .open = spg_gpu_open,
    .allocate = spg_gpu_allocate,
    .release = spg_gpu_release,
    .copy = spg_gpu_copy,
    .free_bytes = spg_gpu_free_bytes,
    .operator_size = sizeof(spg_gpu_operator),
    .prepare = spg_gpu_prepare,
    .step = spg_gpu_take_step,
    .dismiss = spg_gpu_dismiss,
    .copy_rows = spg_gpu_copy_rows,
    .vectors = spg_gpu_run_vectors,
    .sddmm = spg_gpu_sddmm,
    .spgemm = spg_gpu_spgemm,
};
