/* A grouping of the nodes, for people to read. */
#include "terminal.h"

#include "messages.h"

enum {
    LEADERS = 5
};

/* The highest few scores, of which equal ones keep their order. */
typedef struct ranking {
    int count;
    int64_t nodes[USUAL_ROWS], scores[USUAL_ROWS];
} ranking;

static void offer(ranking *best, int room, int64_t node, int64_t score)
{
    int place = best->count;
    best->count += best->count < room;
    for (; place > 0 && best->scores[place - 1] < score; place--) {
        if (place < room) {
            best->nodes[place] = best->nodes[place - 1];
            best->scores[place] = best->scores[place - 1];
        }
    }
    if (place < room) {
        best->nodes[place] = node;
        best->scores[place] = score;
    }
}

static void print_members(const spg_names *names, const ranking *members, int64_t size, int room)
{
    int shown = 0;
    for (; shown < members->count; shown++) {
        spg_name_buffer buffer;
        const char *name = spg_names_at(names, members->nodes[shown], &buffer);
        if ((room -= 2 + print_safely(NULL, name, WIDEST_CELL)) < (int)strlen(", ...") && shown > 0)
            break;
        fputs(shown > 0 ? ", " : "  ", stdout);
        print_safely(stdout, name, WIDEST_CELL);
    }
    puts(shown < size ? ", ..." : "");
}

static void print_groups(const spg_job *job, const ranking *largest, const ranking *members,
                         int64_t count)
{
    const spg_names *names = spg_shown_nodes(job);
    const int size_width =
        (int)spg_max_i64(4, (int64_t)strlen(spg_counted(*largest->scores, "").text));
    int width = (int)strlen(job->algorithm->column);
    spg_name_buffer buffer;
    for (int i = 0; i < largest->count; i++)
        width = (int)spg_max_i64(
            width,
            print_safely(NULL, spg_names_at(names, largest->nodes[i], &buffer), WIDEST_CELL));
    printf("%-*s  %*s  leading members\n", width, job->algorithm->column, size_width, "size");
    for (int i = 0; i < largest->count; i++) {
        const int taken =
            print_safely(stdout, spg_names_at(names, largest->nodes[i], &buffer), WIDEST_CELL);
        printf("%*s  %*s", width - taken, "", size_width, spg_counted(largest->scores[i], "").text);
        print_members(names, &members[i], largest->scores[i],
                      terminal_width() - width - 2 - size_width);
    }
    printf("(%d of %s; -o FILE writes each node's)\n", largest->count,
           spg_counted(count, "group").text);
    fflush(stdout);
}

/* `tallies` starts zeroed. It holds each group's size, and then its place among the largest,
 * from 1. */
static void rank_and_print(const spg_job *job, const int64_t *groups, const int64_t *in,
                           const int64_t *out, int64_t *tallies)
{
    const int64_t nodes = spg_graph_node_count(job->graph);
    ranking largest = {0}, members[USUAL_ROWS] = {{0}};
    int64_t count = 0;
    for (int64_t node = 0; node < nodes; node++)
        count += tallies[groups[node]]++ == 0;
    for (int64_t group = 0; group < nodes; group++) {
        if (tallies[group] > 0)
            offer(&largest, USUAL_ROWS, group, tallies[group]);
        tallies[group] = 0;
    }
    for (int i = 0; i < largest.count; i++)
        tallies[largest.nodes[i]] = i + 1;
    for (int64_t node = 0; node < nodes; node++)
        if (tallies[groups[node]] > 0)
            offer(&members[tallies[groups[node]] - 1], LEADERS, node, in[node] + out[node]);
    print_groups(job, &largest, members, count);
}

spg_status show_groups(spg_job *job, const spg_tensor *groups)
{
    spg_status status;
    spg_tensor *in = NULL, *out = NULL, *tallies = NULL;
    SPG_TRY_OR_CLEANUP(spg_graph_degree(job->graph, SPG_DEGREE_IN, &in, &job->error));
    SPG_TRY_OR_CLEANUP(spg_graph_degree(job->graph, SPG_DEGREE_OUT, &out, &job->error));
    SPG_TRY_OR_CLEANUP(spg_zeros(SPG_INT64, 1, spg_tensor_shape(groups), &tallies, &job->error));
    rank_and_print(job, spg_tensor_data(groups), spg_tensor_data(in), spg_tensor_data(out),
                   spg_tensor_mutable_data(tallies));
cleanup:
    spg_tensor_release(in);
    spg_tensor_release(out);
    spg_tensor_release(tallies);
    return status;
}
