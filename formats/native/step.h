/* The native fused step: runs the SpMM kernel on each task of a plan. */
#ifndef SPG_FORMATS_NATIVE_STEP_H
#define SPG_FORMATS_NATIVE_STEP_H

#include "formats/backend/backend.h"
#include "formats/native/plan.h"

/* A matrix, and how its products are made. */
typedef struct spg_stepper {
    spg_csr csr;
    spg_isa isa;
    spg_plan plan;
} spg_stepper;

SPG_MUST_USE spg_status spg_take_step(const spg_stepper *stepper, const spg_step *step,
                                      spg_error *error);

#endif
