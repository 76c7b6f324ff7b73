/* The columns that `--columns` lists, in time that follows the list's length plus the header's. */
#include "io/node_data/features.h"

#include "core/error.h"
#include "core/memory.h"

/* A heading's number is its column. Starts zeroed. */
typedef struct headings {
    spg_dictionary exact, lowercase;
    char *buffer;
    int64_t capacity;
} headings;

/* The result lies in the buffer, until the next call. */
static spg_status to_lowercase(headings *self, spg_text text, spg_text *lowercase, spg_error *error)
{
    SPG_TRY(spg_reserve(&self->buffer, &self->capacity, (int64_t)text.length + 1, 1, error));
    for (size_t i = 0; i < text.length; i++) {
        const char letter = text.start[i];
        self->buffer[i] = (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
    }
    *lowercase = (spg_text){self->buffer, text.length};
    return SPG_OK;
}

static spg_status index_headings(const spg_columns *table, headings *self, spg_error *error)
{
    for (int64_t column = 0; table->headings && column < table->count; column++) {
        spg_text lowercase;
        SPG_TRY(to_lowercase(self, table->headings[column], &lowercase, error));
        SPG_TRY(spg_dictionary_append(&self->exact, table->headings[column], error));
        SPG_TRY(spg_dictionary_append(&self->lowercase, lowercase, error));
    }
    return SPG_OK;
}

/* Gives what `spg_chosen_column` does, which searches the whole header each time. */
static spg_status find_column(const spg_columns *table, headings *self, spg_text choice,
                              int64_t *column, spg_error *error)
{
    spg_text lowercase;
    SPG_TRY(to_lowercase(self, choice, &lowercase, error));
    if ((*column = spg_dictionary_find(&self->exact, choice)) >= 0 ||
        (*column = spg_dictionary_find(&self->lowercase, lowercase)) >= 0)
        return SPG_OK;
    return spg_numbered_column(table, "--columns", choice, column, error);
}

spg_status spg_parse_column_choice(const spg_columns *table, const char *choice, int64_t **columns,
                                   int64_t *count, spg_error *error)
{
    spg_status status;
    headings index = {0};
    *count = 0;
    *columns = spg_alloc((int64_t)strlen(choice) + 1, sizeof **columns);
    if (!*columns)
        return spg_out_of_memory(error);
    SPG_TRY_OR_CLEANUP(index_headings(table, &index, error));
    for (const char *start = choice;; start++) {
        const spg_text item = {start, strcspn(start, ",")};
        SPG_TRY_OR_CLEANUP(
            find_column(table, &index, spg_trim(item), *columns + (*count)++, error));
        if (*(start += item.length) == '\0')
            break;
    }
cleanup:
    spg_dictionary_clear(&index.exact);
    spg_dictionary_clear(&index.lowercase);
    spg_free(index.buffer);
    return status;
}
