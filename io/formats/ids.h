/* Numbering the names in a file while threads parse it.
 *
 * While parsing, threads only look names up. Unknown names wait in their chunk's queue, and all
 * threads add them once the block is parsed. The numbers follow first appearance. */
#ifndef SPG_IO_FORMATS_IDS_H
#define SPG_IO_FORMATS_IDS_H

#include "graph/model/edge_list.h"
#include "io/bytes/encoding.h"
#include "io/text/scan.h"

/* What the ids so far have shown. */
typedef struct spg_id_findings {
    bool has_text;           /* some id is no number */
    int64_t suspect_line;    /* of the first id that is wrong if all others are numbers */
    spg_name_buffer suspect; /* that id, or empty */
} spg_id_findings;

/* Starts zeroed. */
typedef struct spg_id_book {
    spg_dictionary ids;
    bool named;       /* else the edges so far hold 32-bit integers as they stand in the file */
    spg_id_type type; /* of a columnar table's ids */
    spg_id_findings findings;
    spg_text *names; /* room for the unknown names of a group of queues */
    int64_t *numbers;
    int64_t name_capacity, number_capacity;
} spg_id_book;

/* `end` is as for `spg_set_end`. */
typedef struct spg_waiting_id {
    spg_text name;
    int64_t end, line;
} spg_waiting_id;

enum {
    SPG_ID_BATCH = 128
};

/* A chunk's edges, and the names that they wait for. It must be a piece's first member. */
typedef struct spg_id_queue {
    spg_entry_run run;
    bool named;                         /* else the run holds 32-bit integers */
    spg_waiting_id batch[SPG_ID_BATCH]; /* not yet looked up */
    int batched;
    spg_waiting_id *unknown;
    int64_t unknown_count, unknown_capacity;
    int64_t first_unknown; /* among those of its group */
    spg_utf8_checker checker;
    spg_id_findings findings; /* of the new names, with lines counted from the chunk's first */
    spg_status status;        /* of the checks on the new names */
} spg_id_queue;

void spg_id_queue_release(spg_id_queue *queue);

/* Whether a run that is being parsed needs 64-bit numbers. */
bool spg_ids_need_wide(const spg_id_book *book);

/* Sets the batched ends whose names are known. Call it once more after the last row. */
SPG_MUST_USE spg_status spg_look_up_ids(const spg_id_book *book, spg_id_queue *queue,
                                        spg_error *error);

SPG_MUST_USE static inline spg_status spg_queue_id(const spg_id_book *book, spg_id_queue *queue,
                                                   spg_waiting_id id, spg_error *error)
{
    queue->batch[queue->batched++] = id;
    return queue->batched == SPG_ID_BATCH ? spg_look_up_ids(book, queue, error) : SPG_OK;
}

/* Completes the runs of a block's pieces. The first run of names turns the integers before it,
 * in `edges` too, into names. */
SPG_MUST_USE spg_status spg_review_ids(spg_id_book *book, const spg_edge_list *edges,
                                       spg_chunk *chunks, void *const *pieces, int64_t count,
                                       spg_error *error);

/* Adds a completed run to `edges`, unless one of its names is at fault. */
SPG_MUST_USE spg_status spg_collect_ids(spg_id_book *book, const spg_id_queue *queue,
                                        spg_edge_list *edges, spg_chunk *chunk);

/* Turns the ends of all edges into positions in node order. */
SPG_MUST_USE spg_status spg_finish_ids(spg_input *input, spg_id_book *book, spg_edge_list *edges,
                                       spg_names **nodes, spg_error *error);

void spg_id_book_release(spg_id_book *book);

/* The ids of some edges: edge i has its source at i · per_edge, and its target per_end further. */
typedef struct spg_long_ids {
    const int64_t *elements;
    int64_t per_edge, per_end;
} spg_long_ids;

/* Sets the 32-bit ends of `run` to the numbers of their ids' decimal texts in `ids`, which gets new
 * ones in order of appearance. */
SPG_MUST_USE spg_status spg_format_long_ids(spg_long_ids from, spg_entry_run run,
                                            spg_dictionary *ids, spg_error *error);

/* The same for runs whose ends are the ids. */
SPG_MUST_USE spg_status spg_format_ids(const spg_entry_run *runs, int64_t count,
                                       spg_dictionary *ids, spg_error *error);

#endif
