/* The Lanczos method, in two passes so that it stores no basis. The first finds the tridiagonal
 * matrix T that M is in the Krylov space of x, until T's leading eigenvector has converged. The
 * second makes the same basis again, and sums it by that eigenvector. */
#include "graph/centrality/eigensolver.h"

enum {
    MOST_STEPS = 2048,
    BISECTIONS = 60
};

/* Row j of T has `diagonal`, and `next` in column j + 1. */
typedef struct row {
    double diagonal, next;
    double pivot, eigenvector;
} row;

/* Factors θI − T as LDLᵀ. The pivots are all positive just if θ is above every eigenvalue. */
static bool is_above_spectrum(row *t, int size, double theta)
{
    for (int j = 0; j < size; j++) {
        t[j].pivot =
            theta - t[j].diagonal - (j > 0 ? t[j - 1].next * t[j - 1].next / t[j - 1].pivot : 0);
        if (!(t[j].pivot > 0))
            return false;
    }
    return true;
}

/* One step of inverse iteration with those factors. No term is negative, so nothing cancels. */
static void solve_and_normalize(row *t, int size)
{
    double square = 0;
    for (int j = 1; j < size; j++)
        t[j].eigenvector += t[j - 1].next / t[j - 1].pivot * t[j - 1].eigenvector;
    for (int j = size - 1; j >= 0; j--) {
        t[j].eigenvector =
            (t[j].eigenvector + (j + 1 < size ? t[j].next * t[j + 1].eigenvector : 0)) / t[j].pivot;
        square += t[j].eigenvector * t[j].eigenvector;
    }
    for (int j = 0; j < size; j++)
        t[j].eigenvector /= sqrt(square);
}

/* Sets T's leading eigenvector, and returns the relative residual of the vector that it stands for.
 */
static double solve_tridiagonal(row *t, int size)
{
    double low = 0, high = 0;
    for (int j = 0; j < size; j++) {
        high = fmax(high, 2 * (t[j].diagonal + t[j].next + (j > 0 ? t[j - 1].next : 0)));
        t[j].eigenvector = 1;
    }
    for (int i = 0; i < BISECTIONS; i++)
        *(is_above_spectrum(t, size, (low + high) / 2) ? &high : &low) = (low + high) / 2;
    is_above_spectrum(t, size, high);
    solve_and_normalize(t, size);
    solve_and_normalize(t, size);
    return t[size - 1].next * t[size - 1].eigenvector / high;
}

/* Basis vector j is in spare j mod 3, and is as long as row j − 1's `next`. This makes vector j +
 * 1, and in the first pass row j. */
static spg_status extend_basis(const spg_eigensolver *self, row *t, int j, bool is_first_pass,
                               spg_error *error)
{
    spg_tensor *current = self->spares[j % 3], *next = self->spares[(j + 1) % 3];
    const double length = j > 0 ? t[j - 1].next : 1, length_before = j > 1 ? t[j - 2].next : 1;
    double product;
    SPG_TRY(spg_multiply_add(self, 1 / length, current, -length / length_before,
                             j > 0 ? self->spares[(j + 2) % 3] : NULL, next, error));
    if (is_first_pass) {
        SPG_TRY(self->vectors->dot(current, next, &product, error));
        t[j].diagonal = product / length;
    }
    SPG_TRY(self->vectors->combine(next, (spg_tensor *[]){next, current},
                                   (double[]){1, -t[j].diagonal / length}, 2, error));
    if (is_first_pass) {
        SPG_TRY(self->vectors->dot(next, next, &product, error));
        t[j].next = sqrt(product);
    }
    return SPG_OK;
}

static spg_status run_passes(spg_eigensolver *self, row *t, spg_error *error)
{
    const double tolerance = fmax(self->options.tolerance, 1e-15);
    int size = 0;
    SPG_TRY(spg_operator_copy(&self->in_edges, self->spares[0], self->x, error));
    for (int next_test = 0;
         size < MOST_STEPS && self->residual.iterations + 1 < self->options.max_iterations;) {
        SPG_TRY(extend_basis(self, t, size++, true, error));
        SPG_TRY(spg_count_iteration(self, error));
        if (size < next_test && t[size - 1].next > tolerance * self->eigenvalue)
            continue;
        if ((self->residual.norm = solve_tridiagonal(t, size)) <= tolerance / 2)
            break;
        next_test = size + size / 32;
    }
    if (size == 0)
        return SPG_OK;
    solve_tridiagonal(t, size);
    SPG_TRY(spg_operator_copy(&self->in_edges, self->spares[0], self->x, error));
    for (int j = 0; j + 1 < size; j++) {
        SPG_TRY(extend_basis(self, t, j, false, error));
        SPG_TRY(self->vectors->combine(
            self->x, (spg_tensor *[]){self->x, self->spares[(j + 1) % 3]},
            (double[]){j == 0 ? t[0].eigenvector : 1, t[j + 1].eigenvector / t[j].next}, 2, error));
        SPG_TRY(spg_progress("summing", (double)j / size, error));
    }
    return SPG_OK;
}

spg_status spg_run_lanczos(spg_eigensolver *self, spg_error *error)
{
    row *t = spg_alloc(MOST_STEPS, sizeof *t);
    const spg_status status = t ? run_passes(self, t, error) : spg_out_of_memory(error);
    spg_free(t);
    return status;
}
