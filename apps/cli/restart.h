/* Where PageRank's walk restarts. */
#ifndef SPARGO_CLI_RESTART_H
#define SPARGO_CLI_RESTART_H

#include "session.h"

/* A weight for each node, from `--personalize` or `--source`; with neither, `restart` stays NULL.
 * Release it whatever the outcome. */
spg_status read_restart(session *self, const spg_text_options *text, spg_tensor **restart);

#endif
