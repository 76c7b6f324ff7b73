#include "commands.h"

#include "io/job/file_version.h"
#include "io/job/typed/typed.h"

#include <stdlib.h>
#include <string.h>

/* In the order of spg_layout. */
#define LAYOUTS "coo|csr|csc|bsr"
/* In the order of spg_ordering. The setting counts them from 1, and is 0 where none was given. */
#define ORDERINGS "none|degree|rcm|metis"

typedef struct convert_settings {
    int reorder;
    int layout; /* negative where none was given */
    const char *block_size, *attributes;
} convert_settings;

static spg_status choose_layout(spg_job *job, spg_sparse_target *target)
{
    const convert_settings *own = spg_own_options(job);
    const spg_settings *given = &job->given;
    if (spg_format_of_path(given->operands[1]) != SPG_FORMAT_NPZ &&
        (own->layout >= 0 || own->block_size))
        return SPG_FAIL(&job->error, SPG_ERROR_ARGUMENT,
                        "--layout and --block-size are for a .npz");
    target->layout = own->layout >= 0  ? (spg_layout)own->layout
                     : own->block_size ? SPG_LAYOUT_BSR
                                       : SPG_LAYOUT_CSR;
    if ((target->layout == SPG_LAYOUT_BSR) != (own->block_size != NULL))
        return SPG_FAIL(&job->error, SPG_ERROR_ARGUMENT,
                        "--layout bsr and --block-size go together");
    if (!own->block_size)
        return SPG_OK;
    char *end;
    target->block[0] = target->block[1] = strtoll(own->block_size, &end, 10);
    if (*end == 'x' || *end == ',')
        target->block[1] = strtoll(end + 1, &end, 10);
    if (*end || target->block[0] < 1 || target->block[1] < 1)
        return SPG_FAIL(&job->error, SPG_ERROR_ARGUMENT,
                        "--block-size takes N or ROWSxCOLUMNS, not \"%s\"", own->block_size);
    return SPG_OK;
}

/* Matrices stay matrices, unless the output or a flag makes sense only for a graph. */
static spg_status read_input(spg_job *job)
{
    const spg_settings *given = &job->given;
    const char *in = given->operands[0], *out = given->operands[1];
    const bool to_matrix = spg_is_matrix_path(out);
    if (spg_is_typed(job))
        return spg_read_job_graph(job);
    if (to_matrix && !spg_changes_the_graph(given))
        SPG_TRY(spg_load(in, &given->graph_file, &job->result.values, &job->sparse, &job->graph,
                         &job->error));
    else
        SPG_TRY(spg_read_graph(in, &given->graph_file, &job->graph, &job->error));
    if (job->graph)
        return spg_adopt_graph(job);
    const int dims = job->sparse ? spg_sparse_dim(job->sparse) : spg_tensor_dim(job->result.values);
    const int64_t *shape =
        job->sparse ? spg_sparse_shape(job->sparse) : spg_tensor_shape(job->result.values);
    SPG_TRY(spg_read_row_names(in, -1, &job->shown, &job->error));
    if (job->shown && (dims == 0 || spg_names_count(job->shown) !=
                                        shape[0])) { /* they name an edge_index's nodes */
        SPG_TRY(spg_read_graph(in, &given->graph_file, &job->graph, &job->error));
        return spg_adopt_graph(job);
    }
    spg_report(&job->log, "%s: a %s of %s, kept as a matrix", in,
               job->sparse ? "sparse matrix" : "dense array",
               spg_dtype_name(job->sparse ? spg_sparse_dtype(job->sparse)
                                          : spg_tensor_dtype(job->result.values)));
    return SPG_OK;
}

static spg_status reorder(spg_job *job)
{
    const convert_settings *own = spg_own_options(job);
    spg_graph *reordered;
    spg_enter_phase(&job->log, SPG_PHASE_COMPUTE);
    SPG_TRY(spg_graph_reorder(job->graph, own->reorder - 1, &reordered, &job->error));
    spg_graph_release(job->graph);
    job->graph = reordered;
    return SPG_OK;
}

static spg_status run_in_memory(spg_job *job, const char *out, const spg_sparse_target *target)
{
    const convert_settings *own = spg_own_options(job);
    const spg_file_version input = spg_version_of(job->given.operands[0]);
    SPG_TRY(read_input(job));
    SPG_TRY(spg_require_unchanged(&input, &job->error));
    SPG_TRY(spg_keep_largest_component(job));
    if (own->reorder)
        SPG_TRY(reorder(job));

    spg_enter_phase(&job->log, SPG_PHASE_WRITE);
    spg_write_options options = SPG_WRITE_OPTIONS_INIT;
    options.raw_names = job->given.raw_names;
    const spg_text_options text = spg_options_for(job, own->attributes);
    options.layout = target;
    options.attributes = own->attributes;
    options.text = &text;
    options.rows = job->graph ? NULL : job->shown;
    if (job->graph)
        SPG_TRY(spg_write_graph(out, job->graph, &options, &job->error));
    else
        SPG_TRY(job->sparse ? spg_write_sparse(out, job->sparse, &options, &job->error)
                            : spg_write_tensor(out, job->result.values, &options, &job->error));
    spg_report(&job->log, "wrote %s", strcmp(out, "-") == 0 ? "an edge list" : out);
    return SPG_OK;
}

static spg_status run(spg_job *job)
{
    const convert_settings *own = spg_own_options(job);
    const char *out = job->given.operands[1];
    spg_sparse_target target = SPG_SPARSE_TARGET_INIT(SPG_LAYOUT_CSR);
    SPG_TRY(choose_layout(job, &target));
    if (own->reorder && spg_format_of_path(out) != SPG_FORMAT_SPG)
        return SPG_FAIL(&job->error, SPG_ERROR_ARGUMENT,
                        "--reorder is for a .spg, the only format with an order of its own");
    if (own->attributes && spg_format_of_path(out) != SPG_FORMAT_GRAPHML)
        return SPG_FAIL(&job->error, SPG_ERROR_ARGUMENT,
                        "--attributes is for a .graphml, the only format that stores them");
    SPG_TRY(spg_protect_inputs(job, out));
    SPG_TRY(spg_check_graph_path(out, &job->error));
    bool left = true;
    SPG_TRY(spg_convert_on_disk(job, own->reorder > 1 || spg_is_typed(job) ? NULL : &left));
    return left ? spg_explain_shortage(
                      job, run_in_memory(job, out, &target),
                      "only an edge list is converted on disk, to a .spg and without --reorder")
                : SPG_OK;
}

// clang-format off
static const spg_option_group OPTIONS = {"Writing", (const spg_option[]){
    {"reorder", SPG_CHOICE, SPG_OWN(convert_settings, reorder), ORDERINGS,
     .help = "store a .spg so that jobs run faster; no result changes its order", .lowest = 1},
    {"layout", SPG_CHOICE, SPG_OWN(convert_settings, layout), LAYOUTS, .help = "of a .npz (csr)"},
    {"block-size", SPG_TEXT, SPG_OWN(convert_settings, block_size), "RxC", .help = "of bsr's blocks; one number for squares"},
    {"attributes", SPG_INPUT, SPG_OWN(convert_settings, attributes), "TABLE", .help = "columns for the nodes of a .graphml"},
    {"raw-names", SPG_SWITCH, SPG_SETTING(raw_names), .help = "no apostrophe before =, +, - or @ in a .csv"},
    {0}}};

const spg_algorithm CONVERT = {
    "convert", "store a graph or a matrix in another format",
    "The extension of OUT picks the format. Matrix to matrix keeps the shape, the dtype and every\n"
    "value.\n\n"
    "  .spg               spargo's own, which jobs open without parsing\n"
    "  .mtx               Matrix Market\n"
    "  .npz               a SciPy sparse matrix\n"
    "  .npy               a dense matrix, or an unweighted graph's edge_index\n"
    "  .graphml           GraphML, for Gephi, Cytoscape, NetworkX and igraph\n"
    "  .tsv, .csv, .txt   an edge list\n"
    "  .parquet, .arrow   the same, with typed columns",
    "  spargo convert links.txt.gz links.spg --undirected\n"
    "  spargo convert huge.txt huge.spg --memory 8G\n"
    "  spargo convert links.csv links.graphml --attributes ranks.csv\n"
    "  spargo convert mesh.mtx mesh.spg --reorder rcm\n"
    "  spargo convert matrix.mtx matrix.npz --layout bsr --block-size 4\n",
    run, {&OPTIONS, &SPG_GRAPH_OPTIONS, &SPG_EVENT_OPTIONS, &SPG_TEXT_OPTIONS, &SPG_MEMORY_OPTIONS, &SPG_RUN_OPTIONS},
    SPG_DEFAULTS(convert_settings, {.layout = -1}),
    .operands = "IN OUT"};
// clang-format on
