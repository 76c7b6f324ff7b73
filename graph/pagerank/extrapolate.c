#include "graph/pagerank/extrapolate.h"

#include <math.h>

/* The differences are nearly dependent just when extrapolation works best. This much more on the
 * diagonal keeps the system solvable, and the mixture's weights moderate. */
static const double RIDGE = 1e-13;

/* By Lagrange, γ is proportional to gram⁻¹·1. The matrix is positive definite, so elimination
 * needs no pivoting. */
bool spg_best_mixture(double gram[][SPG_MOST_VECTORS], int count, double *mixture)
{
    for (int i = 0; i < count; i++) {
        gram[i][i] *= 1 + RIDGE;
        mixture[i] = 1;
    }
    for (int pivot = 0; pivot < count; pivot++) {
        if (!(gram[pivot][pivot] > 0))
            return false;
        for (int row = pivot + 1; row < count; row++) {
            const double factor = gram[row][pivot] / gram[pivot][pivot];
            for (int column = pivot; column < count; column++)
                gram[row][column] -= factor * gram[pivot][column];
            mixture[row] -= factor * mixture[pivot];
        }
    }
    double total = 0;
    for (int row = count - 1; row >= 0; row--) {
        for (int column = row + 1; column < count; column++)
            mixture[row] -= gram[row][column] * mixture[column];
        mixture[row] /= gram[row][row];
        total += mixture[row];
    }
    for (int i = 0; i < count; i++)
        mixture[i] /= total;
    return isfinite(total) && total > 0;
}
