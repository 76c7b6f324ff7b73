#include "tests/fuzz/harness.h"

#include "core/memory.h"
#include "io/text/scan.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 2)
        return 0;
    spg_set_num_threads(1);
    spg_pretended_memory = 4 << 20;
    spg_chunk_bytes = 24; /* so that small inputs cross chunks and blocks */
    exercise(data[0] | data[1] << 8, data + 2, size - 2);
    if (spg_live_allocations() != 0)
        abort();
    return 0;
}

const char *as_file(const void *bytes, size_t size)
{
    static int descriptor = -1;
    static char path[32];
    if (descriptor < 0) {
        descriptor = memfd_create("input", 0);
        snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    }
    if (ftruncate(descriptor, (off_t)size) != 0 ||
        pwrite(descriptor, bytes, size, 0) != (ssize_t)size)
        abort();
    return path;
}

bool accepted(spg_status status, const spg_error *error)
{
    /* A file that starts as Arrow's do is refused where the plug-in is absent. */
    const bool is_refusal =
        status == SPG_ERROR_INPUT || status == SPG_ERROR_MEMORY || status == SPG_ERROR_UNAVAILABLE;
    if (status != SPG_OK && (!is_refusal || !*error->message)) {
        fprintf(stderr, "status %d: %s\n", (int)status, error->message);
        abort();
    }
    return status == SPG_OK;
}

static void use_graph(spg_graph *graph)
{
    spg_error error;
    spg_tensor *ranks = NULL;
    spg_pagerank_options options = SPG_PAGERANK_OPTIONS_INIT;
    options.iterations = 1;
    accepted(spg_graph_describe(graph, &(spg_graph_facts)SPG_GRAPH_FACTS_INIT, &error), &error);
    accepted(spg_pagerank(graph, &options, &ranks, NULL, &error), &error);
    accepted(spg_write_graph("/dev/null", graph, NULL, &error), &error);
    spg_tensor_release(ranks);
    spg_graph_release(graph);
}

void read_as_graph(const char *path, spg_file_format format, unsigned switches)
{
    spg_error error;
    spg_text_options text = SPG_TEXT_OPTIONS_INIT;
    spg_graph_options rules = SPG_GRAPH_OPTIONS_INIT;
    spg_read_graph_options options = SPG_READ_GRAPH_OPTIONS_INIT;
    text.header = (switches >> 2 & 3) % 3;
    text.comment = switches >> 4 & 1 ? "" : NULL;
    text.encoding = (switches >> 5 & 3) == 3 ? "windows-1252" : NULL;
    rules.undirected = switches >> 8 & 1;
    rules.unweighted = switches >> 9 & 1;
    rules.bipartite = switches >> 10 & 1;
    rules.duplicates = (switches >> 11 & 7) % 6;
    options.format = format;
    options.text = &text;
    options.graph = &rules;

    spg_tensor *dense = NULL;
    spg_sparse *sparse = NULL;
    spg_graph *graph = NULL;
    const spg_status status = switches >> 7 & 1
                                  ? spg_load(path, &options, &dense, &sparse, &graph, &error)
                                  : spg_read_graph(path, &options, &graph, &error);
    if (accepted(status, &error) && graph)
        use_graph(graph);
    spg_tensor_release(dense);
    spg_sparse_release(sparse);
}

void read_as_features(const char *path, unsigned switches)
{
    static const char *const GRAPHS[] = {
        "0 1\n1 2\n", "a b\nb c\n", "1 7\n",
        "%%MatrixMarket matrix coordinate pattern general\n2 2 0\n"};
    spg_error error;
    spg_graph *graph, *matched = NULL;
    char graph_path[32];
    const int descriptor = memfd_create("graph", 0);
    snprintf(graph_path, sizeof graph_path, "/proc/self/fd/%d", descriptor);
    if (dprintf(descriptor, "%s", GRAPHS[switches >> 2 & 3]) < 0 ||
        spg_read_graph(graph_path, NULL, &graph, NULL) != SPG_OK)
        abort();
    close(descriptor);

    spg_read_features_options options = SPG_READ_FEATURES_OPTIONS_INIT;
    options.ids = (switches >> 4 & 3) % 3;
    options.transpose = switches >> 6 & 1;
    options.extra_rows = (switches >> 8 & 3) % 3;
    options.missing_rows = switches >> 10 & 1;
    options.index_base = (int)(switches >> 11 & 3) % 3 - 1;
    options.columns = (switches >> 13 & 3) == 3 ? "2,1" : NULL;
    spg_table *table = NULL;
    spg_names *names = NULL, *shown = NULL;
    if (accepted(spg_read_features(path, graph, &options, &table, &error), &error)) {
        accepted(spg_graph_with_nodes(graph, spg_table_rows(table), &matched, &error), &error);
        accepted(spg_write_table("/dev/null", table, NULL, &error), &error);
    }
    accepted(spg_read_names(path, NULL, &names, &error), &error);
    accepted(spg_read_display_names(path, spg_graph_nodes(graph), NULL, &shown, &error), &error);
    spg_table_release(table);
    spg_names_release(names), spg_names_release(shown);
    spg_graph_release(graph), spg_graph_release(matched);
}
