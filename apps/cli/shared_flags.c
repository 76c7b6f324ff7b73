/* The flags that several commands have. */
#include "flags.h"

// clang-format off
const flag_group GRAPH_FLAGS = {"Reading the graph", (const flag[]){
    {"undirected", SWITCH, SETTING(graph.undirected), .help = "each edge runs both ways"},
    {"reverse", SWITCH, SETTING(graph.reverse), .help = "turn every edge round"},
    {"unweighted", SWITCH, SETTING(graph.unweighted), .help = "ignore the weights"},
    {"bipartite", SWITCH, SETTING(graph.bipartite),
     .help = "keep sources and targets apart, as L:id and R:id"},
    {"no-bipartite", SWITCH, SETTING(graph_file.no_bipartite),
     .help = "they are one set, whatever the headings say"},
    {"nodes", INPUT, SETTING(nodes), "FILE", .help = "the nodes and their order, isolated ones too"},
    {"min-weight", REAL, SETTING(graph.min_weight), "W", "drop lighter edges", -1e308, 1e308},
    {"duplicates", CHOICE, SETTING(graph.duplicates), "sum|first|min|max|error|keep",
     "merge repeated edges, or keep even unweighted ones", .lowest = SPG_DUPLICATES_SUM},
    {"symmetrize", CHOICE, SETTING(graph.symmetrize), "max|sum|mean|min",
     .help = "the weight where both directions are listed"},
    {"source-column", TEXT, SETTING(graph_file.source_column), "COLUMN",
     .help = "by heading, or counted from 1"},
    {"target-column", TEXT, SETTING(graph_file.target_column), "COLUMN", .help = "likewise"},
    {"weight-column", TEXT, SETTING(graph_file.weight_column), "COLUMN", .help = "likewise"},
    {"null-ids", CHOICE, SETTING(graph_file.null_ids), "error|drop|keep",
     .help = "rows with an end such as NA (keep: as a name)"},
    {"format", CHOICE, SETTING(graph_file.format),
     "auto|edgelist|adjlist|mtx|metis|dimacs|npy|npz|spg|matrix|sif",
     .help = "whatever the file's name and first bytes say"},
    {"mmap", SWITCH, SETTING(graph_file.mmap), .help = "map a .spg, which must not change meanwhile"},
    {"header", CONSTANT, SETTING(text.header),
     .help = "the first row is a header", .lowest = SPG_CHOICE_YES},
    {"no-header", CONSTANT, SETTING(text.header),
     .help = "the first row is an edge", .lowest = SPG_CHOICE_NO},
    {"delimiter", TEXT, SETTING(text.delimiter), "TEXT", .help = "such as ; or ::, or tab or space"},
    {0}}};

const flag_group TEXT_FLAGS = {"Reading any text", (const flag[]){
    {"comment", TEXT, SETTING(text.comment), "CHAR|none", .help = "what starts a comment (# and %)"},
    {"node-column", TEXT, SETTING(text.node_column), "COLUMN",
     .help = "the key of the nodes, names, features and labels"},
    {"decimal-comma", SWITCH, SETTING(text.decimal_comma), .help = "1,500 is one and a half"},
    {"encoding", TEXT, SETTING(text.encoding), "NAME", .help = "for text that is not UTF-8"},
    {0}}};

static const flag FEATURES[] = {
    {"features", INPUT, SETTING(features), "FILE", .help = "a table, .npy, .npz or .mtx"},
    {"columns", TEXT, SETTING(feature_file.columns), "A,B", .help = "only these, by heading or from 1"},
    {"dtype", CHOICE, SETTING(dtype), "float32|float64",
     "of the work; by default it follows the features", .lowest = SPG_FLOAT32},
    {"transpose-features", SWITCH, SETTING(feature_file.transpose),
     .help = "the file has a column for each node"},
    {"feature-delimiter", TEXT, SETTING(feature_delimiter), "TEXT", .help = "as --delimiter"},
    {"feature-header", CHOICE, SETTING(feature_header), "no|yes",
     "whether the first row is a header", .lowest = SPG_CHOICE_NO},
    {"feature-ids", CHOICE, SETTING(feature_file.ids), "no|yes",
     "whether the first column names the nodes", .lowest = SPG_CHOICE_NO},
    {"index-base", CHOICE, SETTING(feature_file.index_base), "0|1",
     .help = "the node of the first row, if rows have no names"},
    {"extra-rows", CHOICE, SETTING(feature_file.extra_rows), "keep|drop|error",
     .help = "rows that name no node (keep: as isolated nodes)"},
    {"missing-rows", CHOICE, SETTING(feature_file.missing_rows), "error|zero|impute",
     .help = "nodes that have no row"},
    {0}};

const flag_group FEATURE_FLAGS = {"Reading the features", FEATURES};
const flag_group FEATURE_FILE_FLAGS = {"Reading the predictions, as features are", FEATURES + 1};

const flag_group RESULT_FLAGS = {"The result", (const flag[]){
    {"output", TEXT, SETTING(output), "FILE", .help = ".tsv, .csv, .json, .npy or .mtx"},
    {"only", INPUT, SETTING(only), "FILE", .help = "keep just these nodes, in this order"},
    {"names", INPUT, SETTING(names), "FILE", .help = "show these names in place of the ids"},
    {"raw-names", SWITCH, SETTING(raw_names), .help = "no apostrophe before =, +, - or @ in a .csv"},
    {0}}};

const flag_group RUN_FLAGS = {"Running", (const flag[]){
    {"backend", CHOICE, SETTING(backend), "auto|native|graphblas|cuda",
     .help = "who does the sparse products"},
    {"threads", INTEGER, SETTING(threads), "N", "by default, the CPUs available", 1, SPG_MAX_THREADS},
    {"stats", TEXT, SETTING(stats), "FILE", .help = "write times and peak memory as JSON"},
    {"quiet", SWITCH, SETTING(quiet), .help = "print only errors"},
    {0}}};
// clang-format on
