#include "io/formats/ids.h"

#include "core/context.h"
#include "core/error.h"
#include "core/memory.h"

#include <stdio.h>

enum {
    /* Queues are emptied in groups with about this many names to a thread, to bound the copies. */
    GROUP_PER_THREAD = 1 << 14
};

bool spg_ids_need_wide(const spg_id_book *book)
{
    /* A block, at its largest, brings fewer new names than this. */
    return spg_needs_wide(book->ids.count + INT32_MAX / 2);
}

spg_status spg_look_up_ids(const spg_id_book *book, spg_id_queue *queue, spg_error *error)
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
        spg_set_end(queue->run, queue->batch[i].end, numbers[i]);
        if (numbers[i] < 0)
            queue->unknown[queue->unknown_count++] = queue->batch[i];
    }
    return SPG_OK;
}

static spg_status refuse_id(spg_text name, spg_error *error)
{
    return SPG_FAIL(error, SPG_ERROR_INPUT,
                    "the id %.*s has lost digits, as a spreadsheet or a float rounds them, so "
                    "distinct nodes may have "
                    "merged; export the ids again, as text",
                    SPG_QUOTED(name));
}

static spg_status examine_new_id(spg_id_queue *queue, spg_text name, int64_t line, spg_error *error)
{
    spg_id_findings *findings = &queue->findings;
    spg_whole value;
    const spg_wholeness wholeness = spg_parse_whole(name, &value);
    const bool rounded = wholeness == SPG_WHOLE_BUT_ROUNDED;
    /* With a point and a signed exponent it is a number, whatever the other ids are. */
    if (rounded && memchr(name.start, '.', name.length) && memchr(name.start, '+', name.length))
        return refuse_id(name, error);
    if (memchr(name.start, '\n', name.length) && memchr(name.start, '\t', name.length))
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "a quote here runs on over later rows; write a name that starts with one "
                        "as \"\"\"name\"");
    findings->has_text |= wholeness == SPG_NOT_WHOLE;
    if (rounded && !findings->suspect.text[0]) {
        findings->suspect_line = line;
        snprintf(findings->suspect.text, sizeof findings->suspect.text, "%.*s", SPG_QUOTED(name));
    }
    return spg_require_utf8(&queue->checker, name, error);
}

/* New numbers ascend, so a name's first appearance has one above all before it. A queue may also
 * examine a name that came first in an earlier one, but that one is collected first. */
static spg_status take_numbers(const spg_id_book *book, spg_id_queue *queue, const int64_t *numbers,
                               int64_t next_new, spg_chunk *chunk)
{
    const int64_t count = queue->unknown_count;
    queue->unknown_count = 0;
    queue->findings = (spg_id_findings){0};
    for (int64_t i = 0; i < count; i++) {
        const spg_waiting_id *id = &queue->unknown[i];
        spg_set_end(queue->run, id->end, numbers[i]);
        if (numbers[i] >= next_new) {
            next_new = numbers[i] + 1;
            chunk->fault_line = id->line;
            SPG_TRY(spg_is_textual(book->type)
                        ? spg_require_utf8(&queue->checker, id->name, &chunk->error)
                        : examine_new_id(queue, id->name, id->line, &chunk->error));
        }
    }
    return SPG_OK;
}

static spg_status add_unknown_ids(spg_id_book *book, spg_chunk *chunks, void *const *pieces,
                                  int64_t count, spg_error *error)
{
    int64_t total = 0;
    for (int64_t i = 0; i < count; i++) {
        spg_id_queue *queue = pieces[i];
        queue->first_unknown = total;
        total += queue->unknown_count;
    }
    /* One extra element, so that neither array is NULL where no name is unknown. */
    SPG_TRY(spg_reserve(&book->names, &book->name_capacity, total + 1, sizeof *book->names, error));
    SPG_TRY(spg_reserve(&book->numbers, &book->number_capacity, total + 1, sizeof *book->numbers,
                        error));
#pragma omp parallel for num_threads(spg_threads_for_texts(total)) schedule(dynamic)
    for (int64_t i = 0; i < count; i++) {
        const spg_id_queue *queue = pieces[i];
        for (int64_t j = 0; j < queue->unknown_count; j++)
            book->names[queue->first_unknown + j] = queue->unknown[j].name;
    }
    const int64_t known = book->ids.count;
    SPG_TRY(spg_dictionary_intern_many(&book->ids, book->names, total, book->numbers, error));
#pragma omp parallel for num_threads(spg_threads_for_texts(total)) schedule(dynamic)
    for (int64_t i = 0; i < count; i++) {
        spg_id_queue *queue = pieces[i];
        queue->status =
            take_numbers(book, queue, book->numbers + queue->first_unknown, known, &chunks[i]);
    }
    return SPG_OK;
}

static const spg_id_queue *queue_at(void *const *pieces, int64_t index)
{
    return pieces[index];
}

/* How many pieces of names, from the first on, make a group. */
static int64_t count_group(void *const *pieces, int64_t count)
{
    int64_t room = (int64_t)GROUP_PER_THREAD * spg_get_num_threads(), members = 0;
    while (members < count && room > 0 && queue_at(pieces, members)->named)
        room -= queue_at(pieces, members++)->unknown_count;
    return members;
}

spg_status spg_review_ids(spg_id_book *book, const spg_edge_list *edges, spg_chunk *chunks,
                          void *const *pieces, int64_t count, spg_error *error)
{
    bool named = book->named;
    for (int64_t i = 0; i < count; i++)
        named |= queue_at(pieces, i)->named;
    for (spg_window window = {0}; named && !book->named && spg_next_window(edges, &window);)
        SPG_TRY(spg_format_ids(window.runs, window.run_count, &book->ids, error));
    book->named = named;
    for (int64_t first = 0; named && first < count;) {
        const int64_t group = count_group(pieces + first, count - first);
        SPG_TRY(group > 0 ? add_unknown_ids(book, chunks + first, pieces + first, group, error)
                          : spg_format_ids(&queue_at(pieces, first)->run, 1, &book->ids, error));
        first += spg_max_i64(1, group);
    }
    return SPG_OK;
}

spg_status spg_collect_ids(spg_id_book *book, const spg_id_queue *queue, spg_edge_list *edges,
                           spg_chunk *chunk)
{
    spg_id_findings *findings = &book->findings;
    SPG_TRY(queue->status);
    findings->has_text |= queue->findings.has_text;
    if (!findings->suspect.text[0]) {
        findings->suspect = queue->findings.suspect;
        findings->suspect_line = chunk->first_line + queue->findings.suspect_line;
    }
    return spg_edge_list_add_run(edges, queue->run, &chunk->error);
}

spg_status spg_finish_ids(spg_input *input, spg_id_book *book, spg_edge_list *edges,
                          spg_names **nodes, spg_error *error)
{
    const spg_id_findings *findings = &book->findings;
    if (findings->suspect.text[0] && !findings->has_text) {
        input->fault_line = findings->suspect_line;
        return refuse_id(spg_text_of(findings->suspect.text), error);
    }
    SPG_TRY(spg_is_textual(book->type) ? spg_names_adopt_texts(&book->ids, nodes, error)
            : book->named              ? spg_number_named_ids(edges, &book->ids, nodes, error)
                                       : spg_number_integer_ids(edges, nodes, error));
    (*nodes)->type = book->type;
    return SPG_OK;
}

void spg_id_book_release(spg_id_book *book)
{
    spg_dictionary_clear(&book->ids);
    spg_free(book->names);
    spg_free(book->numbers);
}

void spg_id_queue_release(spg_id_queue *queue)
{
    spg_free(queue->unknown);
    spg_utf8_checker_close(&queue->checker);
}
