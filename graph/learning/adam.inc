/* One step of Adam in the type REAL, whose square root is SQRT. `moments` holds all the first
 * moments, and then all the second. */
static void SPG_JOIN(descend, REAL)(adam_step step, int64_t count, const REAL *gradient,
                                    REAL *moments, REAL *parameters)
{
    const REAL rate = (REAL)step.rate, epsilon = (REAL)step.epsilon;
    const REAL decay = (REAL)step.weight_decay;
    REAL *mean = moments, *square = moments + count;
#pragma omp parallel for simd num_threads(spg_threads_for(count)) \
    firstprivate(rate, epsilon, decay, mean, square, gradient, parameters)
    for (int64_t i = 0; i < count; i++) {
        const REAL slope = gradient[i] + decay * parameters[i];
        mean[i] += (REAL)(1 - FIRST_DECAY) * (slope - mean[i]);
        square[i] += (REAL)(1 - SECOND_DECAY) * (slope * slope - square[i]);
        parameters[i] -= rate * mean[i] / (SQRT(square[i]) + epsilon);
    }
}

#undef REAL
#undef SQRT
