/* Who does the sparse products. */
#ifndef SPARGO_BACKEND_H
#define SPARGO_BACKEND_H

#include <spargo/base.h>

SPG_BEGIN_DECLARATIONS

typedef enum spg_backend {
    SPG_BACKEND_AUTO = 0,
    SPG_BACKEND_NATIVE,
    SPG_BACKEND_GRAPHBLAS,
    SPG_BACKEND_CUDA
} spg_backend;

/* "auto", "native" and so on; NULL past the last, so a loop can list them. */
SPG_API const char *spg_backend_name(spg_backend backend);

/* Succeeds where the back end is usable; else the error says what is missing. */
SPG_API SPG_MUST_USE spg_status spg_backend_probe(spg_backend backend, spg_error *error);

/* Compares the back end's products with plain reference loops, on seeded matrices of awkward
 * shapes; the native one on every usable instruction set. A mismatch is SPG_ERROR_UNAVAILABLE, and
 * is named. It takes a few seconds. */
SPG_API SPG_MUST_USE spg_status spg_backend_check(spg_backend backend, spg_error *error);

/* Chooses the back end for the calling thread, or fails as `spg_backend_probe` does. One chosen by
 * name is used or refused, never swapped for another. */
SPG_API SPG_MUST_USE spg_status spg_set_backend(spg_backend backend, spg_error *error);
SPG_API spg_backend spg_get_backend(void);

/* The one that did the calling thread's latest product; SPG_BACKEND_AUTO before the first. */
SPG_API spg_backend spg_last_backend(void);

/* The native kernels' instruction sets, from 0 and from the plainest up; NULL past the last. */
SPG_API const char *spg_instruction_set_name(int index);

/* Succeeds where this processor runs that instruction set; else the error says why not. */
SPG_API SPG_MUST_USE spg_status spg_instruction_set_probe(int index, spg_error *error);

/* The one in use: that which the environment's SPARGO_ISA names, else the best. */
SPG_API SPG_MUST_USE spg_status spg_get_instruction_set(int *index, spg_error *error);

SPG_END_DECLARATIONS

#endif
