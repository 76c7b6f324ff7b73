/* Reduced-rank extrapolation of a linear iteration.
 *
 * Given iterates x₀, x₁ = G(x₀), ..., xₘ with differences uᵢ = xᵢ₊₁ − xᵢ, any mixture Σ γᵢ xᵢ with
 * Σ γᵢ = 1 has the residual Σ γᵢ uᵢ, and G maps it to Σ γᵢ xᵢ₊₁. So the best mixture, and a further
 * step from it, cost no product. In exact arithmetic this is restarted GMRES. */
#ifndef SPG_GRAPH_PAGERANK_EXTRAPOLATE_H
#define SPG_GRAPH_PAGERANK_EXTRAPOLATE_H

#include "formats/backend/backend.h"

/* The γ that minimises ‖Σ γᵢ uᵢ‖₂, from gram[i][j] = uᵢ·uⱼ. False where there is none to trust. */
bool spg_best_mixture(double gram[][SPG_MOST_VECTORS], int count, double *mixture);

#endif
