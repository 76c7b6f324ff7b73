#include "terminal.h"

#include "io/job/algorithms/algorithms.h"

/* A larger dense array is drawn only on request, since its nonzeros have to be listed first. */
static const int64_t MOST_CELLS_DRAWN_UNASKED = 1 << 22;

static void print_value(json_t *value)
{
    const char *key, *separator = "";
    json_t *part;
    if (json_is_integer(value))
        fputs(spg_counted(json_integer_value(value), "").text, stdout);
    else if (json_is_real(value))
        printf(json_real_value(value) < 0.1 ? "%.2g" : "%.2f", json_real_value(value));
    else if (!json_is_object(value))
        fputs(json_is_string(value) ? json_string_value(value)
              : json_is_true(value) ? "yes"
                                    : "no",
              stdout);
    json_object_foreach (value, key, part) {
        printf("%s%s ", separator, key);
        print_value(part);
        separator = ", ";
    }
}

static void print_lines(json_t *facts)
{
    const char *key;
    json_t *value;
    json_object_foreach (facts, key, value) {
        if (json_is_array(value) || spg_is_among("undirected_edges|largest_component", key))
            continue;
        const json_t *undirected =
            strcmp(key, "edges") == 0 ? json_object_get(facts, "undirected_edges") : NULL;
        printf("%-12s", key);
        if (undirected)
            printf("%s undirected, stored as ",
                   spg_counted(json_integer_value(undirected), "").text);
        print_value(value);
        if (strcmp(key, "components") == 0)
            printf(
                ", the largest of %s",
                spg_counted(json_integer_value(json_object_get(facts, "largest_component")), "node")
                    .text);
        putchar('\n');
    }
    fflush(stdout);
}

static bool is_worth_drawing(const spg_job *job)
{
    const spg_tensor *dense = job->result.values;
    return job->graph || job->sparse ||
           (dense && spg_tensor_dim(dense) == 2 &&
            spg_tensor_numel(dense) <= MOST_CELLS_DRAWN_UNASKED);
}

spg_status print_facts(spg_job *job)
{
    const spg_info_settings *own = spg_own_options(job);
    if (own->json)
        return spg_write_object("-", json_incref(job->result.facts), &job->error);
    print_lines(job->result.facts);
    return job->show && !job->given.plot && !own->brief && is_worth_drawing(job)
               ? spg_draw_structure(job, "-", own->stored_order)
               : SPG_OK;
}
