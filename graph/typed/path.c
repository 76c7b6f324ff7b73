/* Parsing, spelling and listing paths. */
#include "graph/typed/path.h"

#include "core/error.h"
#include "core/memory.h"

#include <stdio.h>

/* Moves `way`, which starts at 0, past the next step from one type, and to `target` unless that is
 * negative. An undirected relation within a type is the same backwards, and so is one step. */
static bool next_step(const spg_typed_graph *graph, int64_t source, int64_t target, int64_t *way,
                      spg_path_step *step)
{
    while (*way < 2 * graph->relation_count) {
        *step = (spg_path_step){&graph->relations[*way / 2], *way % 2};
        ++*way;
        const bool is_repeat = step->backwards && step->relation->edges->undirected &&
                               spg_step_target(*step) == source;
        if (spg_step_source(*step) == source && (target < 0 || spg_step_target(*step) == target) &&
            !is_repeat)
            return true;
    }
    return false;
}

static spg_status refuse_choice(const spg_typed_graph *graph, int64_t source, int64_t target,
                                spg_error *error)
{
    char choices[240] = "";
    spg_path_step step;
    const char *from = graph->types[source].name, *to = graph->types[target].name;
    for (int64_t way = 0; next_step(graph, source, target, &way, &step);)
        snprintf(choices + strlen(choices), sizeof choices - strlen(choices), "%s%s,%s%s,%s",
                 *choices ? " or " : "", from, step.backwards ? "~" : "", step.relation->name, to);
    return *choices ? SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                               "name the relation that leads from %s to %s in --path: %s", from, to,
                               choices)
                    : SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                               "no relation joins %s and %s; go by way of another type", from, to);
}

static bool is_only_step(const spg_typed_graph *graph, int64_t source, int64_t target,
                         spg_path_step *step)
{
    int64_t way = 0;
    return next_step(graph, source, target, &way, step) &&
           !next_step(graph, source, target, &way, &(spg_path_step){0});
}

/* Takes the first word off a list such as "a, b". The list becomes NULL after the last. */
static spg_text next_word(const char **list)
{
    spg_text word = {*list + strspn(*list, " "), 0};
    word.length = strcspn(word.start, ",");
    *list = *spg_text_end(word) ? spg_text_end(word) + 1 : NULL;
    return word;
}

/* Between two types a relation has one direction that fits, so it needs no ~. */
static spg_status parse_step(const spg_typed_graph *graph, int64_t source, const char **list,
                             spg_path_step *step, spg_error *error)
{
    int64_t target;
    const spg_text word = next_word(list);
    const bool backwards = spg_text_starts_with(word, "~");
    const spg_relation *named =
        *list
            ? spg_find_relation(graph, (spg_text){word.start + backwards, word.length - backwards})
            : NULL;
    SPG_TRY(spg_require_type(graph, named ? next_word(list) : word, &target, error));
    if (!named)
        return is_only_step(graph, source, target, step)
                   ? SPG_OK
                   : refuse_choice(graph, source, target, error);
    *step = (spg_path_step){named, backwards || named->types[0] != source};
    return spg_step_source(*step) == source && spg_step_target(*step) == target
               ? SPG_OK
               : refuse_choice(graph, source, target, error);
}

spg_status spg_parse_path(const spg_typed_graph *graph, const char *text, spg_path *path,
                          spg_error *error)
{
    path->length = 0;
    SPG_TRY(spg_require_type(graph, next_word(&text), &path->first, error));
    for (; text; path->length++) {
        if (path->length == SPG_MOST_STEPS)
            return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "a path has at most %d steps",
                            SPG_MOST_STEPS);
        SPG_TRY(parse_step(graph, spg_last_type(path), &text, &path->steps[path->length], error));
    }
    return SPG_OK;
}

const char *spg_spell_path(const spg_typed_graph *graph, const spg_path *path, char separator,
                           spg_path_text *buffer)
{
    char *end = stpcpy(buffer->text, graph->types[path->first].name);
    for (const spg_path_step *step = path->steps; step < path->steps + path->length; step++) {
        if (!is_only_step(graph, spg_step_source(*step), spg_step_target(*step),
                          &(spg_path_step){0})) {
            *end++ = separator;
            end = stpcpy(stpcpy(end, step->backwards ? "~" : ""), step->relation->name);
        }
        *end++ = separator;
        end = stpcpy(end, graph->types[spg_step_target(*step)].name);
    }
    return buffer->text;
}

typedef struct search {
    const spg_typed_graph *graph;
    int64_t steps;
    int64_t *distances; /* of each type from the last, so that no branch is followed in vain */
    spg_path *paths;
    int64_t count;
} search;

static void measure_distances(const search *self, int64_t last)
{
    const spg_typed_graph *graph = self->graph;
    for (int64_t type = 0; type < graph->type_count; type++)
        self->distances[type] = type == last ? 0 : SPG_MOST_STEPS + 1;
    for (int64_t round = 0; round < self->steps; round++) {
        for (int64_t way = 0; way < 2 * graph->relation_count; way++) {
            const int64_t *types = graph->relations[way / 2].types;
            int64_t *own = &self->distances[types[way % 2]];
            *own = spg_min_i64(*own, self->distances[types[1 - way % 2]] + 1);
        }
    }
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is that of a path
static spg_status extend(search *self, spg_path path, spg_error *error)
{
    const int64_t source = spg_last_type(&path);
    if (path.length > 0 && self->distances[source] == 0) {
        if (self->count == SPG_MOST_PATHS)
            return SPG_FAIL(error, SPG_ERROR_ARGUMENT,
                            "there are more than %d such paths; lower --hops, or give each --path",
                            SPG_MOST_PATHS);
        self->paths[self->count++] = path;
    }
    spg_path_step step;
    for (int64_t way = 0, length = ++path.length;
         length <= self->steps && next_step(self->graph, source, -1, &way, &step);) {
        path.steps[length - 1] = step;
        if (length + self->distances[spg_step_target(step)] <= self->steps)
            SPG_TRY(extend(self, path, error));
    }
    return SPG_OK;
}

spg_status spg_list_paths(const spg_typed_graph *graph, const char *to, int64_t steps,
                          bool from_itself, spg_path **paths, int64_t *count, spg_error *error)
{
    spg_status status;
    int64_t last;
    *paths = spg_alloc(SPG_MOST_PATHS, sizeof **paths);
    SPG_TRY(spg_require_type(graph, spg_text_of(to), &last, error));
    if (steps < 1 || steps > SPG_MOST_STEPS)
        return SPG_FAIL(error, SPG_ERROR_ARGUMENT, "with --to, --hops is 1 to %d", SPG_MOST_STEPS);
    search self = {graph, steps, spg_alloc(graph->type_count, sizeof(int64_t)), *paths, 0};
    SPG_TRY_OR_CLEANUP(self.distances && self.paths ? SPG_OK : spg_out_of_memory(error));
    measure_distances(&self, last);
    for (int64_t first = 0; first < graph->type_count; first++)
        if (from_itself ? first == last : spg_can_start_a_path(&graph->types[first]))
            SPG_TRY_OR_CLEANUP(extend(&self, (spg_path){.first = first}, error));
    if ((*count = self.count) == 0)
        status =
            SPG_FAIL(error, SPG_ERROR_INPUT,
                     "no path of up to %" PRId64 " step%s leads to %s from %s; raise --hops", steps,
                     spg_plural(steps), to, from_itself ? "itself" : "a type with features");
cleanup:
    spg_free(self.distances);
    return status;
}

int64_t spg_count_alike(const spg_path *paths, int64_t count)
{
    int64_t alike = 1;
    while (alike < count && paths[alike].first == paths->first)
        alike++;
    return alike;
}
