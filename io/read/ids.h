/* Numbering the names in a file while threads parse it.
 *
 * Threads only look names up. Those not yet known wait in their portion's piece, and are added when
 * the pieces are collected in order. So the numbers follow first appearance, with no locks, and the
 * serial work follows the nodes and not the edges. */
#ifndef SPG_IO_READ_IDS_H
#define SPG_IO_READ_IDS_H

#include "graph/edge_list.h"
#include "io/bytes/encoding.h"
#include "io/text/scan.h"

/* Starts zeroed. */
typedef struct spg_id_book {
    spg_dictionary ids;
    spg_utf8_checker checker;
    bool named;           /* else the edges so far hold 32-bit integers as they stand in the file */
    bool has_text;        /* some id is no number */
    int64_t suspect_line; /* of the first id that is wrong if all others are numbers, or 0 */
    spg_name_buffer suspect;
} spg_id_book;

/* End 2i is the source of edge i of a run, and end 2i + 1 its target. */
typedef struct spg_waiting_id {
    spg_text name;
    int64_t end, line;
} spg_waiting_id;

enum {
    SPG_ID_BATCH = 128
};

/* Part of a piece. */
typedef struct spg_id_queue {
    spg_waiting_id batch[SPG_ID_BATCH]; /* not yet looked up */
    int batched;
    spg_waiting_id *unknown;
    int64_t unknown_count, unknown_capacity;
} spg_id_queue;

/* Whether a run that is being parsed needs 64-bit numbers. */
bool spg_ids_need_wide(const spg_id_book *book);

/* Sets the batched ends of `run` whose names are known. Call it once more after the last row. */
SPG_MUST_USE spg_status spg_look_up_ids(const spg_id_book *book, spg_id_queue *queue,
                                        spg_entry_run run, spg_error *error);

SPG_MUST_USE static inline spg_status spg_queue_id(const spg_id_book *book, spg_id_queue *queue,
                                                   spg_waiting_id id, spg_entry_run run,
                                                   spg_error *error)
{
    queue->batch[queue->batched++] = id;
    return queue->batched == SPG_ID_BATCH ? spg_look_up_ids(book, queue, run, error) : SPG_OK;
}

/* Completes a parsed run and adds it to `edges`. `queue` is NULL for a run of integers. The first
 * run of names turns the integers before it into names too. */
SPG_MUST_USE spg_status spg_collect_ids(spg_id_book *book, spg_id_queue *queue, spg_entry_run run,
                                        spg_edge_list *edges, spg_portion *portion);

/* Turns the ends of all edges into positions in node order. */
SPG_MUST_USE spg_status spg_finish_ids(spg_input *input, spg_id_book *book, spg_edge_list *edges,
                                       spg_names **nodes, spg_error *error);

void spg_id_book_release(spg_id_book *book);

#endif
