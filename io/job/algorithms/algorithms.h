/* Each file here describes the algorithms of one topic, in an array that ends with a row of zeros.
 */
#ifndef SPG_IO_JOB_ALGORITHMS_ALGORITHMS_H
#define SPG_IO_JOB_ALGORITHMS_ALGORITHMS_H

#include "io/job/job.h"

extern const spg_algorithm SPG_CENTRALITY_ALGORITHMS[], SPG_PROPAGATION_ALGORITHMS[],
    SPG_AGGREGATION_ALGORITHMS[], SPG_IMPUTATION_ALGORITHMS[], SPG_SPREADING_ALGORITHMS[],
    SPG_CLASSIFICATION_ALGORITHMS[], SPG_PATH_ALGORITHMS[], SPG_GROUPING_ALGORITHMS[],
    SPG_STRUCTURE_ALGORITHMS[], SPG_DESCRIPTION_ALGORITHMS[];

/* The steps that several of them share, or that spargo-mpi does. */

/* The own options of pagerank. */
typedef struct spg_pagerank_settings {
    spg_pagerank_options options;
    double approximate; /* 0 for exact ranks */
} spg_pagerank_settings;

spg_status spg_check_each_source(spg_job *job);
spg_status spg_rank_each_source(spg_job *job);

/* The own options of aggregate, which its check makes of --op. */
typedef struct spg_aggregate_settings {
    spg_aggregation ops[SPG_AGGREGATE_WEIGHTED_MEAN + 1];
    int count;
} spg_aggregate_settings;

const char *spg_norm_word(spg_normalization norm);
void spg_describe_propagation(spg_job *job);

/* Adds the plan of the propagation that just ran to --stats. */
spg_status spg_record_plan(spg_job *job);

/* Sets the result's scores, from predictions that may be those scores. */
spg_status spg_smooth_predictions(spg_job *job, const spg_tensor *predictions);

/* The own options of info. */
typedef struct spg_info_settings {
    bool json, stored_order;
} spg_info_settings;

#endif
