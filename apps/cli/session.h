/* One run of a command, and the steps that commands share. */
#ifndef SPARGO_CLI_SESSION_H
#define SPARGO_CLI_SESSION_H

#include "flags.h"
#include "journal.h"
#include "messages.h"

enum {
    ROWS_ON_A_TERMINAL = 20
};

/* It owns all that it points to, so a command can stop at its first failure. */
typedef struct session {
    const command *command;
    settings given;
    journal journal;
    spg_error error;

    spg_graph *graph;
    spg_sparse *sparse;
    spg_table *features;
    spg_names *shown;   /* in place of the nodes' own names; may be NULL */
    spg_tensor *only;   /* positions of the rows to keep; may be NULL */
    spg_tensor *values; /* the result, with a row for each node */
    spg_names *columns;
    spg_names *categories; /* what the first column's values stand for; may be NULL */
    label_inputs labels;
    bool ranked; /* the first column says which rows matter most */
} session;

extern const command PAGERANK, PROPAGATE, AGGREGATE, DEGREE, INFO, CONVERT, GENERATE, BACKENDS;
extern const command IMPUTE, LABEL_PROPAGATE, CLASSIFY, CORRECT_AND_SMOOTH, BFS, SSSP, COMPONENTS,
    CLUSTERING_COEFFICIENT, COMMUNITIES, PARTITION;

/* inputs.c */

/* A path as the summary shows it. */
const char *title_of(const char *path);

/* The positions of the nodes that a file names. Release them whatever the outcome. */
spg_status read_node_list(session *self, const char *path, bool of_a_split, spg_tensor **nodes);

bool has_extension(const char *path, const char *extension);

/* Whether a flag asks for another graph than the file holds. */
bool changes_the_graph(const settings *given);

/* Fails where writing to `path` would destroy an input. */
spg_status protect_inputs(session *self, const char *path);

/* Reads the graph and, where `--features` is given, those; then `--names` and `--only`. */
spg_status read_inputs(session *self);

/* Gives the graph the nodes of `--nodes`, if any, and describes it in the summary. */
spg_status settle_graph(session *self);

/* The names in a list of some of the nodes, to which --node-column does not apply. */
spg_status read_listed_names(session *self, const char *path, bool of_a_split, spg_names **listed);

/* For any text file but the graph, whose header and delimiter are its own. */
spg_text_options side_file_options(const session *self);

/* By id, else by the name shown; -1 for neither. */
int64_t find_node(const session *self, const char *name);

/* results.c */

/* Fails before the work where the result could not be written to `path`. */
spg_status check_result_path(session *self, const char *path);

/* Names the result's columns PREFIX_NAME for each prefix and each feature. */
spg_status name_side_by_side(session *self, const char *const *prefixes, int64_t count);

/* Applies `--only`, `--top` and `--names` to `values`, and sends them to `path` or standard output.
 */
spg_status deliver(session *self, const spg_tensor *values, const char *path);

bool is_for_a_terminal(const char *path);

/* `deliver`, where `--top` and a terminal take the nodes that are highest in `interest`. */
spg_status deliver_by_interest(session *self, const spg_tensor *values, const spg_tensor *interest,
                               const char *path);

/* Sends a table as it is. */
spg_status send_table(session *self, const spg_table *table, const char *path);

/* Ends the summary's account of a job. */
void say_how_it_ran(session *self);
spg_status hint_at_direction(session *self);

/* propagation.c */

const char *norm_word(spg_normalization norm);
void describe_propagation(session *self);

/* terminal.c */

/* The first `rows` rows, aligned, as far as the terminal is wide. */
spg_status show_table(const spg_table *table, int64_t rows, int64_t total_rows, spg_error *error);

#endif
