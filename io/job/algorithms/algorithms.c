#include "io/job/algorithms/algorithms.h"

static const spg_algorithm *const TOPICS[] = {
    SPG_PAGERANK_ALGORITHMS,   SPG_PROPAGATION_ALGORITHMS, SPG_AGGREGATION_ALGORITHMS,
    SPG_IMPUTATION_ALGORITHMS, SPG_SPREADING_ALGORITHMS,   SPG_CLASSIFICATION_ALGORITHMS,
    SPG_PATH_ALGORITHMS,       SPG_GROUPING_ALGORITHMS,    SPG_STRUCTURE_ALGORITHMS,
    SPG_CENTRALITY_ALGORITHMS, SPG_SIMILARITY_ALGORITHMS,  SPG_EMBEDDING_ALGORITHMS,
    SPG_DESCRIPTION_ALGORITHMS};

const spg_algorithm *spg_algorithm_at(int index)
{
    for (size_t topic = 0; topic < SPG_COUNT_OF(TOPICS); topic++)
        for (const spg_algorithm *each = TOPICS[topic]; each->name; each++)
            if (index-- == 0)
                return each;
    return NULL;
}

const spg_algorithm *spg_find_algorithm(const char *name)
{
    const spg_algorithm *each;
    for (int index = 0; (each = spg_algorithm_at(index)) && strcmp(each->name, name) != 0;)
        index++;
    return each;
}
