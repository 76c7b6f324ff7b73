#include "io/read/ids.h"

#include "core/error.h"
#include "core/memory.h"
#include "io/read/spelling.h"
#include "io/text/numbers.h"

#include <stdio.h>

enum {
    LOOKAHEAD = 12
};

bool spg_ids_need_wide(const spg_id_book *book)
{
    /* A block, at its largest, brings fewer new names than this. */
    return spg_needs_wide(book->ids.count + INT32_MAX / 2);
}

static void set_end(spg_entry_run run, int64_t end, int64_t number)
{
    spg_set_index(end % 2 ? run.columns : run.rows, run.wide, end / 2, number);
}

spg_status spg_look_up_ids(const spg_id_book *book, spg_id_queue *queue, spg_entry_run run,
                           spg_error *error)
{
    spg_text names[SPG_ID_BATCH] = {0};
    int64_t numbers[SPG_ID_BATCH];
    const int count = queue->batched;
    queue->batched = 0;
    SPG_TRY(spg_reserve(&queue->unknown, &queue->unknown_capacity, queue->unknown_count + count,
                        sizeof *queue->unknown, error));
    for (int i = 0; i < count; i++)
        names[i] = queue->batch[i].name;
    spg_dictionary_find_many(&book->ids, names, count, numbers);
    for (int i = 0; i < count; i++) {
        set_end(run, queue->batch[i].end, numbers[i]);
        if (numbers[i] < 0)
            queue->unknown[queue->unknown_count++] = queue->batch[i];
    }
    return SPG_OK;
}

static spg_status refuse_id(spg_text name, spg_error *error)
{
    if (spg_is_missing(name))
        return SPG_FAIL(
            error, SPG_ERROR_INPUT,
            "an end is %.*s, a missing value, among ids that are numbers; remove such rows",
            SPG_QUOTED(name));
    return SPG_FAIL(
        error, SPG_ERROR_INPUT,
        "the id %.*s has lost digits, as a spreadsheet rounds them, so distinct nodes may have "
        "merged; export the ids again, as text",
        SPG_QUOTED(name));
}

static spg_status examine_new_id(spg_id_book *book, spg_text name, int64_t line, spg_error *error)
{
    spg_whole value;
    const spg_wholeness wholeness = spg_parse_whole(name, &value);
    const bool rounded = wholeness == SPG_WHOLE_BUT_ROUNDED,
               missing = wholeness == SPG_NOT_WHOLE && !book->has_text && spg_is_missing(name);
    /* With a point and a signed exponent it is a number, whatever the other ids are. */
    if (rounded && memchr(name.start, '.', name.length) && memchr(name.start, '+', name.length))
        return refuse_id(name, error);
    if (memchr(name.start, '\n', name.length) && memchr(name.start, '\t', name.length))
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "a quote here runs on over later rows; write a name that starts with one "
                        "as \"\"\"name\"");
    book->has_text |= wholeness == SPG_NOT_WHOLE && !missing;
    if ((rounded || missing) && book->suspect_line == 0) {
        book->suspect_line = line;
        snprintf(book->suspect.text, sizeof book->suspect.text, "%.*s", SPG_QUOTED(name));
    }
    return spg_require_utf8(&book->checker, name, error);
}

static spg_status add_unknown_ids(spg_id_book *book, spg_id_queue *queue, spg_entry_run run,
                                  spg_portion *portion)
{
    const int64_t count = queue->unknown_count;
    queue->unknown_count = 0;
    for (int64_t i = 0; i < count; i++) {
        const spg_waiting_id *id = &queue->unknown[i];
        const int64_t known = book->ids.count;
        int64_t number;
        if (i + LOOKAHEAD < count)
            spg_dictionary_prefetch(&book->ids, id[LOOKAHEAD].name);
        SPG_TRY(spg_dictionary_intern(&book->ids, id->name, &number, &portion->error));
        set_end(run, id->end, number);
        portion->fault_line = id->line;
        if (number == known)
            SPG_TRY(
                examine_new_id(book, id->name, portion->first_line + id->line, &portion->error));
    }
    return SPG_OK;
}

spg_status spg_collect_ids(spg_id_book *book, spg_id_queue *queue, spg_entry_run run,
                           spg_edge_list *edges, spg_portion *portion)
{
    for (spg_window window = {0}; queue && !book->named && spg_next_window(edges, &window);)
        SPG_TRY(spg_spell_ids(window.runs, window.run_count, &book->ids, &portion->error));
    book->named |= queue != NULL;
    if (queue)
        SPG_TRY(add_unknown_ids(book, queue, run, portion));
    else if (book->named)
        SPG_TRY(spg_spell_ids(&run, 1, &book->ids, &portion->error));
    return spg_edge_list_add_run(edges, run, &portion->error);
}

spg_status spg_finish_ids(spg_input *input, spg_id_book *book, spg_edge_list *edges,
                          spg_names **nodes, spg_error *error)
{
    if (book->suspect_line > 0 && !book->has_text) {
        input->fault_line = book->suspect_line;
        return refuse_id(spg_text_of(book->suspect.text), error);
    }
    if (book->named)
        return spg_number_named_ids(edges, &book->ids, nodes, error);
    return spg_number_integer_ids(edges, nodes, error);
}

void spg_id_book_release(spg_id_book *book)
{
    spg_dictionary_clear(&book->ids);
    spg_utf8_checker_close(&book->checker);
}
