/* Estimating what a job on features needs, in memory and in panels. Each figure is a bound, in
 * bytes, on what the code that it names allocates. The propagation planner gives the job's own. */
#include "io/disk/job.h"

#include "core/context.h"
#include "core/error.h"
#include "core/half.h"
#include "core/memory.h"
#include "io/formats/node_list.h"
#include "io/formats/table.h"

#include <stdio.h>

enum {
    /* A block should fit the second-level cache, yet give tiles that a disk reads well. */
    USUAL_BLOCK = 1 << 19,
    USUAL_TILE = 1 << 16
};

/* Sizes are doubles, since a header may promise more than an integer's product holds. */
typedef struct dimensions {
    double nodes, kept; /* after matching, and to be delivered */
    bool gathered;      /* the features' rows may not be the nodes */
    bool grown;         /* they may bring nodes, so that the graph is not the file's */
} dimensions;

static double cell_bytes(const spg_panel_job *job)
{
    return (double)spg_dtype_size(job->array.dtype);
}

/* A half is copied to float32 where its format lacks it. */
static double widened_cell_bytes(const spg_panel_job *job)
{
    return spg_is_half(job->array.dtype) ? sizeof(float) : 0;
}

static double section_bytes(const spg_panel_job *job, spg_section_kind kind)
{
    return (double)job->header.sections[kind].bytes;
}

/* spg_read_spg: the whole file is verified, and its names are copied. */
static double estimate_graph(const spg_panel_job *job)
{
    const int64_t text = job->header.sections[SPG_SECTION_NAME_TEXT].bytes;
    return (double)job->header.file_bytes + section_bytes(job, SPG_SECTION_PERMUTATION) +
           section_bytes(job, SPG_SECTION_NAME_NUMBERS) +
           (text > 0 ? (double)spg_estimate_names(job->header.nodes, text) : 0);
}

/* Which rows belong to which nodes, as far as the headers tell; and the list of the rows' names. */
static double estimate_matching(const spg_panel_job *job, dimensions *size)
{
    const spg_read_features_options *rules = &job->reading;
    const int64_t nodes = job->header.nodes, rows = job->array.rows;
    spg_list_places places;
    spg_find_list_places(job->features_path, &places);
    const char *list = spg_existing_list(&places);
    int64_t lines = 0;
    const int64_t keys =
        rules->transpose || rules->ids == SPG_CHOICE_NO ? 0 : spg_estimate_name_file(list, &lines);
    const bool may_lack = rules->missing_rows == SPG_MISSING_ROWS_ZERO,
               may_add = rules->extra_rows == SPG_EXTRA_ROWS_KEEP;
    size->nodes = (double)(!may_add ? nodes : may_lack ? nodes + rows : spg_max_i64(nodes, rows));
    size->grown = size->nodes > (double)nodes;
    size->gathered = keys > 0 || may_lack || (!may_add && rows != nodes);
    return (double)keys;
}

/* spg_load_inputs. `transient` is what it frees again. */
static double estimate_inputs(const spg_panel_job *job, dimensions *size, double *transient)
{
    int64_t listed, shown;
    double held = estimate_graph(job) + estimate_matching(job, size);
    *transient =
        (size->gathered || size->grown ? 40 : 8) * size->nodes + 8 * (double)job->array.rows;
    held += size->gathered ? 8 * size->nodes : 0;
    if (size->grown)
        held += section_bytes(job, SPG_SECTION_PERMUTATION) > 0
                    ? 24 * size->nodes
                    : 8 * size->nodes + section_bytes(job, SPG_SECTION_INDICES);
    if (size->grown && spg_stores_table(&job->header))
        held += 8 * size->nodes + section_bytes(job, SPG_SECTION_TABLE_INDICES);
    if (size->grown && size->gathered) /* the nodes are named anew */
        held += 256 * size->nodes + 3 * section_bytes(job, SPG_SECTION_NAME_TEXT);
    if (job->options.names)
        held += 2 * (double)spg_estimate_name_file(job->options.names, &shown) + 192 * size->nodes;
    held += (double)spg_estimate_name_file(job->options.only, &listed);
    size->kept = job->options.only ? (double)listed : size->nodes;
    return held;
}

/* The entries beyond the matrix's that spg_view_messages may have. */
static double count_parallel_edges(const spg_panel_job *job)
{
    if (!job->ops || !(job->header.flags & SPG_FILE_TABLE_MESSAGES))
        return 0;
    const double listed = (double)spg_stored_entries(&job->header, &SPG_STORED_TABLE);
    return (job->header.flags & SPG_FILE_UNDIRECTED ? 2 : 1) * listed - (double)job->header.edges;
}

/* What the job derives from the graph: cast weights, degrees and views. */
static double estimate_derived(const spg_panel_job *job, const dimensions *size)
{
    const double parallel = count_parallel_edges(job);
    const double edges = (double)job->header.edges + parallel, cell = cell_bytes(job);
    double bytes = 0;
    if (job->header.flags & SPG_FILE_WEIGHTED && job->array.dtype != SPG_FLOAT64)
        bytes += edges * sizeof(float);
    if (size->grown) /* degrees are counted again, those of sources in several tallies */
        bytes += (!job->ops && job->rules.norm == SPG_NORMALIZATION_WALK ? 48 : 8) * size->nodes;
    if (parallel > 0) /* the view counts its own degrees, and is a copy where it is mirrored */
        bytes += 24 * size->nodes + (job->header.flags & SPG_FILE_UNDIRECTED ? 16 * edges : 0);
    const double longest = (double)job->header.degrees[0][1] + parallel;
    for (int64_t i = 0; job->ops && i < job->work.parts; i++)
        if (job->ops[i] == SPG_AGGREGATE_MEDIAN) /* each thread sorts rows in room that doubles */
            bytes += 3 * cell * spg_get_num_threads() * fmax(longest, fmin(16 * longest, 1 << 18));
    return bytes;
}

/* spg_propagate or spg_aggregate on so many columns, with their input. */
static double estimate_computing(const spg_panel_job *job, const dimensions *size, int64_t columns)
{
    spg_workload work = job->work;
    work.rows = (int64_t)size->nodes;
    work.entries = job->header.edges + (int64_t)count_parallel_edges(job);
    work.columns = columns;
    work.dtype = job->widens ? SPG_FLOAT64 : job->array.dtype;
    work.stored_order = section_bytes(job, SPG_SECTION_PERMUTATION) > 0;
    const double input =
        cell_bytes(job) * (size->nodes + (size->gathered ? (double)job->array.rows : 0));
    const double widened = job->widens ? sizeof(double) * size->nodes : 0;
    return estimate_derived(job, size) + (double)columns * (input + widened) +
           spg_most_planned_bytes(work);
}

/* One file's result: the names of its columns, the text in hand, and perhaps all of its cells. */
static double estimate_writing(const spg_panel_job *job, const dimensions *size)
{
    const double columns =
        (double)job->array.columns * (job->file_each ? 1 : (double)job->work.parts);
    const double text = spg_get_num_threads() * (double)SPG_MIB;
    if (spg_format_of_path(job->output) == SPG_FORMAT_NPY && job->array.dtype != SPG_BFLOAT16)
        return text / 2; /* for the list of nodes */
    const double cells = spg_is_written_whole(job->output) ? size->kept * columns : 0;
    return text + (256 + 128 * spg_get_num_threads()) * columns +
           cells * (cell_bytes(job) + widened_cell_bytes(job) +
                    (spg_format_of_path(job->output) == SPG_FORMAT_MATRIX_MARKET ? 8 : 0));
}

/* What a thread needs for each row of a block, in the split or in the interleave. */
static double estimate_block_row(const spg_panel_job *job)
{
    return fmax((double)spg_split_bytes_per_row(&job->array),
                2 * (double)job->work.parts * (double)job->array.columns * cell_bytes(job));
}

static double estimate_destinations(const spg_panel_job *job)
{
    return (job->file_each ? (double)job->work.parts : 1) * sizeof(spg_destination);
}

/* The least room for blocks that is worth working with. */
static double estimate_blocks(const spg_panel_job *job)
{
    return fmax(2 * USUAL_BLOCK, estimate_block_row(job) + SPG_CACHE_LINE);
}

static double estimate_in_panels(const spg_panel_job *job, const dimensions *size)
{
    return estimate_destinations(job) + estimate_blocks(job) +
           fmax(estimate_computing(job, size, 1), estimate_writing(job, size));
}

/* spg_read_features, the job on all columns, and the copies that are made to deliver its result. */
static double estimate_in_memory(const spg_panel_job *job, const dimensions *size)
{
    const spg_feature_array *array = &job->array;
    const double columns = (double)array->columns, cell = cell_bytes(job);
    const double stored_cells = (double)array->rows * (double)array->stored_columns;
    const double reading = stored_cells * (cell + fmax(cell, (double)array->stored.type.size * 2));
    const double copied = (array->row_normalize + job->file_each) * size->nodes +
                          (job->options.only ? size->kept * (double)job->work.parts : 0);
    const double working =
        estimate_computing(job, size, array->columns) +
        columns * (copied * cell + size->kept * (double)job->work.parts * widened_cell_bytes(job));
    const double unrounded =
        spg_is_half(array->dtype) && array->row_normalize ? 8 * size->nodes * columns : 0;
    const double degrees = 72 * size->nodes;
    const int64_t entries = job->header.edges + spg_stored_entries(&job->header, &SPG_STORED_TABLE);
    const double sorting = size->grown ? 64 * (double)entries : 0;
    return fmax(reading, working) + unrounded + estimate_writing(job, size) + degrees + sorting;
}

/* For a job that cannot run in panels. Only the sizes of its features and its result are known. */
static spg_status admit_in_memory(const spg_panel_job *job, double room, bool *left,
                                  spg_error *error)
{
    const spg_feature_array *array = &job->array;
    const double cells =
        (double)array->rows * (double)array->columns * (1 + (double)job->work.parts);
    if (left && (cells > 0 ? cells * cell_bytes(job) : 0) <= room) {
        *left = true;
        return SPG_OK;
    }
    if (!left)
        return SPG_FAIL(error, SPG_ERROR_INPUT, "%s", job->obstacle);
    return SPG_FAIL(error, SPG_ERROR_MEMORY, "the job does not fit in %s, and %s",
                    spg_format_budget(&job->budget).text, job->obstacle);
}

spg_status spg_admit_job(const spg_panel_job *job, bool *left, spg_error *error)
{
    const double room = (double)spg_room_in(&job->budget);
    if (job->obstacle)
        return admit_in_memory(job, room, left, error);
    dimensions size;
    double transient;
    const double inputs = estimate_inputs(job, &size, &transient);
    if (left && inputs + transient + estimate_in_memory(job, &size) <= room) {
        *left = true;
        return SPG_OK;
    }
    const double needed = inputs + fmax(transient, estimate_in_panels(job, &size));
    if (needed <= room)
        return SPG_OK;
    return SPG_FAIL(error, SPG_ERROR_MEMORY,
                    "%s is too little for the graph and one column of the features%s; %s would do",
                    spg_format_budget(&job->budget).text,
                    spg_is_written_whole(job->output)
                        ? ", with a result that this format needs whole, unlike .npy, .tsv and .csv"
                        : "",
                    spg_format_budget_for(&job->budget, (int64_t)fmin(needed, 0x1p62)).text);
}

/* Panels of equal width. An edge costs whole cache lines, so rows fill some exactly; a row shorter
 * than one straddles two only where that buys half as many columns again. */
static int64_t even_width(int64_t widest, int64_t columns, int64_t cell)
{
    if (widest >= columns)
        return columns;
    const int64_t line = SPG_CACHE_LINE / cell, fraction = INT64_C(1) << spg_bit_width(widest / 2);
    const int64_t unit = widest >= line ? line : 2 * widest < 3 * fraction ? fraction : 1;
    const int64_t panels = spg_ceil_div(columns, widest / unit * unit);
    return spg_ceil_div(spg_ceil_div(columns, panels), unit) * unit;
}

/* While the file is split or interleaved, the threads hold a block each. While a panel's results
 * are stored they hold a tile each, in the `spare` room beside it. */
static void choose_blocks(const spg_panel_job *job, double room, double spare, spg_tiling *cut)
{
    const double row = estimate_block_row(job), tile_row = (double)(cut->width * cut->cell_bytes);
    const double held =
        fmin(fmax(estimate_blocks(job), room / 4) / (row + 1),
             fmax(estimate_blocks(job), spare) / (tile_row * (double)job->work.parts));
    const double wanted = fmax(2 * USUAL_BLOCK / (row + 1), USUAL_TILE / tile_row);
    const double rows = (double)spg_max_i64(job->array.rows, job->row_names->count);
    cut->threads = (int)fmax(1, fmin(spg_get_num_threads(), held / 16));
    cut->block_rows = (int64_t)fmax(1, fmin(fmin(wanted, rows), held / cut->threads - 1));
}

/* A narrower panel may have wider column blocks, and so need more. Therefore this checks the widths
 * that will run, the last panel's included. */
static int64_t choose_width(const spg_panel_job *job, const dimensions *size, double room)
{
    const int64_t columns = job->array.columns;
    for (int64_t widest = columns; widest > 1; widest -= 1 + widest / 256) {
        const int64_t width = even_width(widest, columns, (int64_t)cell_bytes(job));
        if (estimate_computing(job, size, widest) <= room &&
            estimate_computing(job, size, width) <= room &&
            estimate_computing(job, size, columns % width) <= room)
            return width;
    }
    return 1;
}

spg_tiling spg_choose_tiling(const spg_panel_job *job)
{
    const dimensions size = {.nodes = (double)job->graph->nodes->count,
                             .gathered = job->feature_rows != NULL,
                             .grown = job->graph->nodes->count != job->header.nodes};
    const double room = (double)spg_room_in(&job->budget) - estimate_destinations(job);
    spg_tiling cut = {.columns = job->array.columns, .cell_bytes = (int64_t)cell_bytes(job)};
    cut.width = choose_width(job, &size, room - fmax(estimate_blocks(job), room / 128));
    const double computing = fmax(estimate_computing(job, &size, cut.width),
                                  estimate_computing(job, &size, cut.columns % cut.width));
    choose_blocks(job, room, room - computing, &cut);
    return cut;
}
