#include "outputs.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool writes_each_hop(const settings *given)
{
    return given->output && strstr(given->output, HOP_MARK) &&
           given->propagate.method == SPG_METHOD_SIGN;
}

int64_t count_result_files(const settings *given)
{
    return writes_each_hop(given) ? given->propagate.hops + 1 : 1;
}

const char *result_path(const settings *given, int64_t file, file_path *buffer)
{
    if (!writes_each_hop(given))
        return given->output;
    const char *mark = strstr(given->output, HOP_MARK);
    snprintf(buffer->text, sizeof buffer->text, "%.*s%" PRId64 "%s", (int)(mark - given->output),
             given->output, file, mark + strlen(HOP_MARK));
    return buffer->text;
}

spg_status check_result_paths(session *self)
{
    file_path buffer;
    for (int64_t file = 0; file < count_result_files(&self->given); file++)
        TRY(check_result_path(self, result_path(&self->given, file, &buffer)));
    return SPG_OK;
}

/* Standard output counts, since the shell may have sent it to one of the other files. */
static const char *main_output(const settings *given, int64_t file, file_path *buffer)
{
    const char *path = given->operands[1] ? given->operands[1] : result_path(given, file, buffer);
    return path ? path : "-";
}

static spg_status check_distinct(session *self)
{
    const settings *given = &self->given;
    const int64_t files = count_result_files(given);
    const char **paths = calloc(files + 2, sizeof *paths);
    if (!paths)
        return out_of_memory(&self->error);
    file_path buffer;
    int64_t copied = 0;
    while (copied < files && (paths[copied] = strdup(main_output(given, copied, &buffer))))
        copied++;
    paths[files] = given->stats;
    paths[files + 1] = given->plot;
    const spg_status status = copied == files
                                  ? spg_check_distinct_paths(paths, files + 2, &self->error)
                                  : out_of_memory(&self->error);
    while (copied > 0)
        free((char *)paths[--copied]);
    free(paths);
    return status;
}

spg_status check_outputs(session *self)
{
    const settings *given = &self->given;
    if (given->stats) {
        TRY(protect_inputs(self, given->stats));
        TRY(spg_check_path(given->stats, &self->error));
        if (given->output && strcmp(given->stats, given->output) == 0) /* be it a stream */
            return fail(&self->error, SPG_ERROR_ARGUMENT, "--stats and -o name the same file");
    }
    return check_distinct(self);
}

void mention_older_hops(session *self)
{
    const settings *given = &self->given;
    file_path next;
    if (writes_each_hop(given) &&
        access(result_path(given, count_result_files(given), &next), F_OK) == 0)
        say(&self->journal, "%s is not from this run, and was left as it is", next.text);
}
