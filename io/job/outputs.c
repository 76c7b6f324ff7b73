/* The paths that a job writes to. */
#include "io/job/job.h"

#include "core/text.h"
#include "io/bytes/output.h"
#include "io/bytes/parts.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_file(const char *path, const struct stat *output)
{
    struct stat facts;
    return (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &facts) : stat(path, &facts)) == 0 &&
           facts.st_dev == output->st_dev && facts.st_ino == output->st_ino;
}

/* The input may be a member of an archive, or a table in parts. */
static bool is_same_file(const char *input, const struct stat *output)
{
    char archive[PATH_MAX];
    const char *colon = strrchr(input, ':');
    snprintf(archive, sizeof archive, "%.*s", colon ? (int)(colon - input) : 0, input);
    spg_parts parts = {0};
    bool found = is_file(input, output) || (access(input, F_OK) != 0 && is_file(archive, output));
    if (spg_list_parts(input, &parts, NULL) == SPG_OK)
        for (int64_t i = 0; i < parts.count; i++)
            found |= is_file(parts.items[i].path, output);
    spg_parts_release(&parts);
    return found;
}

static bool is_node_list_of(const char *input, const struct stat *output)
{
    char list[PATH_MAX];
    snprintf(list, sizeof list, "%s" SPG_NODE_LIST_SUFFIX, input);
    return is_file(list, output);
}

static spg_status refuse_input(spg_job *job, const char *path)
{
    struct stat output;
    if (stat(path, &output) != 0 || !S_ISREG(output.st_mode))
        return SPG_OK;
    bool is_input = false;
    for (int i = 0; spg_input_at(job, i); i++)
        is_input |= is_same_file(spg_input_at(job, i), &output) ||
                    is_node_list_of(spg_input_at(job, i), &output);
    return is_input
               ? SPG_FAIL(&job->error, SPG_ERROR_INPUT,
                          "%s is an input too, and would be overwritten; choose another name", path)
               : SPG_OK;
}

static spg_status refuse_node_list(spg_job *job, const char *array)
{
    char list[PATH_MAX + sizeof SPG_NODE_LIST_SUFFIX];
    snprintf(list, sizeof list, "%s" SPG_NODE_LIST_SUFFIX, array);
    return refuse_input(job, list);
}

static spg_status refuse_new_part(spg_job *job, const char *path)
{
    char buffer[PATH_MAX];
    struct stat folder;
    if (spg_is_stream(path) || strlen(path) >= PATH_MAX ||
        stat(spg_folder_of(path, buffer), &folder) != 0)
        return SPG_OK;
    for (int i = 0; spg_input_at(job, i); i++)
        if (is_file(spg_input_at(job, i), &folder))
            return SPG_FAIL(&job->error, SPG_ERROR_INPUT,
                            "%s would become a part of the input %s; choose another folder", path,
                            spg_input_at(job, i));
    return SPG_OK;
}

spg_status spg_protect_inputs(spg_job *job, const char *path)
{
    if (!path)
        return SPG_OK;
    char resolved[PATH_MAX];
    SPG_TRY(refuse_input(job, path));
    SPG_TRY(refuse_new_part(job, path));
    SPG_TRY(refuse_node_list(job, path));
    return realpath(path, resolved) ? refuse_node_list(job, resolved) : SPG_OK;
}

bool spg_writes_each_hop(const spg_settings *given)
{
    return given->output && strstr(given->output, SPG_HOP_MARK) &&
           given->propagate.method == SPG_METHOD_SIGN;
}

int64_t spg_count_result_files(const spg_settings *given)
{
    return spg_writes_each_hop(given) ? given->propagate.hops + 1 : 1;
}

const char *spg_result_path(const spg_settings *given, int64_t file, spg_file_path *buffer)
{
    if (!spg_writes_each_hop(given))
        return given->output;
    const char *mark = strstr(given->output, SPG_HOP_MARK);
    snprintf(buffer->text, sizeof buffer->text, "%.*s%" PRId64 "%s", (int)(mark - given->output),
             given->output, file, mark + strlen(SPG_HOP_MARK));
    return buffer->text;
}

spg_status spg_check_result_paths(spg_job *job)
{
    const spg_settings *given = &job->given;
    for (int64_t file = 0; given->output && file < spg_count_result_files(given); file++) {
        spg_file_path buffer;
        const char *path = spg_result_path(given, file, &buffer);
        SPG_TRY(spg_protect_inputs(job, path));
        SPG_TRY(spg_check_table_path(path, &job->error));
    }
    return SPG_OK;
}

/* Standard output counts, since the shell may have sent it to one of the other files. */
static const char *main_output(const spg_settings *given, int64_t file, spg_file_path *buffer)
{
    const char *path =
        given->operands[1] ? given->operands[1] : spg_result_path(given, file, buffer);
    return path ? path : "-";
}

static spg_status check_distinct(spg_job *job)
{
    const spg_settings *given = &job->given;
    const int64_t files = spg_count_result_files(given);
    const char **paths = calloc(files + 2, sizeof *paths);
    if (!paths)
        return spg_out_of_memory(&job->error);
    spg_file_path buffer;
    int64_t copied = 0;
    while (copied < files && (paths[copied] = strdup(main_output(given, copied, &buffer))))
        copied++;
    paths[files] = given->stats;
    paths[files + 1] = given->plot;
    const spg_status status = copied == files
                                  ? spg_check_distinct_paths(paths, files + 2, &job->error)
                                  : spg_out_of_memory(&job->error);
    while (copied > 0)
        free((char *)paths[--copied]);
    free(paths);
    return status;
}

spg_status spg_check_outputs(spg_job *job)
{
    const spg_settings *given = &job->given;
    if (given->stats) {
        SPG_TRY(spg_protect_inputs(job, given->stats));
        SPG_TRY(spg_check_path(given->stats, &job->error));
        if (given->output && strcmp(given->stats, given->output) == 0) /* be it a stream */
            return SPG_FAIL(&job->error, SPG_ERROR_ARGUMENT, "--stats and -o name the same file");
    }
    if (given->plot) {
        if (!spg_text_ends_with(spg_text_of(given->plot), ".svg"))
            return SPG_FAIL(&job->error, SPG_ERROR_ARGUMENT,
                            "--plot writes an SVG, so its name must end in .svg, unlike \"%s\"",
                            given->plot);
        SPG_TRY(spg_protect_inputs(job, given->plot));
        SPG_TRY(spg_check_path(given->plot, &job->error));
    }
    return spg_makes_a_table(job) ? check_distinct(job) : SPG_OK;
}

void spg_mention_older_hops(spg_job *job)
{
    const spg_settings *given = &job->given;
    spg_file_path next;
    if (spg_writes_each_hop(given) &&
        access(spg_result_path(given, spg_count_result_files(given), &next), F_OK) == 0)
        spg_report(&job->log, "%s is not from this run, and was left as it is", next.text);
}
