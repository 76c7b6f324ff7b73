/* Ends that are no node's id: a missing value, or a word of a second header. */
#ifndef SPG_IO_FORMATS_EDGE_IDS_H
#define SPG_IO_FORMATS_EDGE_IDS_H

#include "io/columns/edge_roles.h"
#include "io/text/rows.h"

typedef struct spg_id_rules {
    int64_t source, target; /* the columns */
    spg_null_ids null_ids;
    bool are_numbers; /* nearly all of the first ids are */
    bool are_codes;   /* of two or three capitals, among which NA is Namibia */
} spg_id_rules;

spg_id_rules spg_choose_id_rules(const spg_columns *table, const spg_edge_roles *roles,
                                 spg_null_ids null_ids);

/* For an id that no quotes protect. */
bool spg_is_missing_end(const spg_id_rules *rules, spg_text id);
SPG_MUST_USE spg_status spg_refuse_missing_end(spg_text id, spg_error *error);

/* What the rows so far have shown. Starts zeroed. */
typedef struct spg_id_tally {
    int64_t dropped;
    int64_t mixed_rows, word_rows; /* where ids are numbers, those with one word and with two */
    int64_t first_word_line;
} spg_id_tally;

/* Sets `is_edge` to false for a row that is to be dropped. */
SPG_MUST_USE spg_status spg_check_ends(const spg_id_rules *rules, const spg_row *row,
                                       spg_id_tally *tally, bool *is_edge, spg_error *error);

/* `part` counts its lines from `first_line`. */
void spg_add_tally(spg_id_tally *total, const spg_id_tally *part, int64_t first_line);

/* Fails where a few rows of words stand among numbers, and are joined to none of them. */
SPG_MUST_USE spg_status spg_judge_tally(spg_input *input, const spg_id_tally *tally, int64_t edges,
                                        spg_error *error);

#endif
