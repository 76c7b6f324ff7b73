/* A table of any kind: text, Parquet or Arrow IPC, in one file or in parts; or a lent Arrow stream.
 */
#ifndef SPG_IO_FORMATS_TABLE_FILE_H
#define SPG_IO_FORMATS_TABLE_FILE_H

#include "io/arrow/table.h"

/* `spg_input_open` for whatever may be a table. Close the input whatever the outcome. */
SPG_MUST_USE spg_status spg_open_table(const char *path, const spg_text_options *options,
                                       spg_input *input, spg_error *error);

/* Fails where the path is a columnar table, and the library that reads it is absent. */
SPG_MUST_USE spg_status spg_require_library_for(const char *path, spg_error *error);

/* `spg_sample_text` for any table. */
SPG_MUST_USE spg_status spg_sample_table(spg_input *input, spg_table_kind kind,
                                         const spg_names *nodes, spg_sample *sample,
                                         spg_error *error);
void spg_sample_release(spg_sample *sample);

/* Writers leave a column such as year=2024 out of the parts. Fails where one of those may matter.
 */
typedef bool spg_key_test(const void *subject, spg_text key);
SPG_MUST_USE spg_status spg_refuse_folder_keys(const spg_input *input, const spg_columns *table,
                                               spg_key_test *may_matter, const void *subject,
                                               spg_error *error);

/* Scans the sample's rows and all that follow. A columnar table gives only its columns in use. */
SPG_MUST_USE spg_status spg_scan_table(spg_input *input, const spg_sample *sample,
                                       const spg_scan_job *job, void *reader, spg_error *error);

typedef spg_status spg_row_fn(void *reader, const spg_row *row, spg_error *error);

/* Calls `take` on each row in order, with its line in the whole table. Only the cells of the listed
 * `columns` need be set. A negative one is passed over, and NULL lists all. */
SPG_MUST_USE spg_status spg_for_each_row(spg_input *input, const spg_sample *sample,
                                         const int64_t *columns, int64_t count, spg_row_fn *take,
                                         void *reader, spg_error *error);

/* The type of the ids in a column. */
static inline spg_id_type spg_id_type_of(const spg_sample *sample, int64_t column)
{
    return sample->arrow ? sample->arrow->fields[column].type.values.id_type : SPG_ID_UNTYPED;
}

/* text_parts.c. Makes the input one text of all its parts' rows, under the largest part's header.
 */
SPG_MUST_USE spg_status spg_join_text_parts(spg_input *input, spg_table_kind kind,
                                            const spg_names *nodes, spg_error *error);

#endif
