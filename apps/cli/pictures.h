/* `--plot`, and the pictures on a terminal. */
#ifndef SPARGO_CLI_PICTURES_H
#define SPARGO_CLI_PICTURES_H

#include "session.h"

/* Fails before the work where `--plot` could not be written. */
spg_status check_plot_path(session *self);

/* Draws the graph, or else the matrix, to an SVG or as text to "-". */
spg_status plot_structure(session *self, const char *path);

/* Where `--plot` is given, draws the highest of `values`, by `--only`, `--top` and `--names`. */
spg_status plot_ranking(session *self, const char *measure);

#endif
