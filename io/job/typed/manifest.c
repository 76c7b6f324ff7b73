/* Checking a manifest, and turning its values into the texts of flags. */
#include "io/job/typed/typed.h"

#include "core/memory.h"
#include "io/bytes/input.h"
#include "io/text/rows.h"

#include <stdlib.h>

enum {
    LONGEST_MANIFEST = 1 << 20
};

/* The keys that are no flags. Where an entry has "file", it is a relation's. */
#define RELATION_KEYS "file|from|to"

static const spg_option *find_option(const char *name, bool of_a_relation)
{
    const spg_option_group *const groups[] = {
        &SPG_TEXT_OPTIONS, of_a_relation ? &SPG_GRAPH_OPTIONS : &SPG_FEATURE_OPTIONS,
        of_a_relation ? &SPG_EVENT_OPTIONS : NULL};
    if (of_a_relation && spg_is_among("nodes|relation|bipartite", name))
        return NULL;
    for (size_t i = 0; i < SPG_COUNT_OF(groups) && groups[i]; i++)
        for (const spg_option *option = groups[i]->options; option->name; option++)
            if (strcmp(option->name, name) == 0)
                return option;
    return NULL;
}

/* A list becomes its items with commas between. NULL stands for a value that no flag could have. */
// NOLINTNEXTLINE(misc-no-recursion): an item is no list
static json_t *spell_value(const json_t *value, bool may_be_list)
{
    if (json_is_boolean(value))
        return json_string(json_is_true(value) ? "yes" : "no");
    if (json_is_integer(value))
        return json_sprintf("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    if (json_is_real(value)) {
        char text[40] = "";
        json_dumpb(value, text, sizeof text - 1, JSON_ENCODE_ANY);
        return json_string(text);
    }
    json_t *text = json_is_string(value) ? json_deep_copy(value) : NULL;
    for (size_t i = 0; may_be_list && i < json_array_size(value) && (text || i == 0); i++) {
        json_t *item = spell_value(json_array_get(value, i), false), *before = text;
        text = item ? json_sprintf("%s%s%s", i ? json_string_value(before) : "", i ? "," : "",
                                   json_string_value(item))
                    : NULL;
        json_decref(item);
        json_decref(before);
    }
    return text;
}

static json_t *resolve_path(spg_job *job, const char *folder, const char *path)
{
    json_t *whole =
        !folder || *path == '/' || strcmp(folder, ".") == 0 ? json_string_nocheck(path) : NULL;
    char *joined;
    if (!whole && asprintf(&joined, "%s/%s", folder, path) >= 0) {
        whole = json_string_nocheck(joined);
        free(joined);
    }
    return json_array_append_new(job->typed.files, whole) == 0 ? json_incref(whole) : NULL;
}

/* A type's table has its own delimiter and header, as features do. */
static void spell_key(const char *key, const json_t *value, bool of_a_relation,
                      char flag[SPG_TYPE_NAME_SIZE])
{
    const bool is_header = strcmp(key, "header") == 0;
    const char *prefix = !of_a_relation && (is_header || strcmp(key, "delimiter") == 0) ? "feature-"
                         : is_header && json_is_false(value)                            ? "no-"
                                                                                        : "";
    snprintf(flag, SPG_TYPE_NAME_SIZE, "%s%s", prefix, key);
    for (char *letter = flag; (letter = strchr(letter, '_'));)
        *letter = '-';
}

static spg_status take_value(spg_job *job, const char *folder, const char *key, json_t *value,
                             bool of_a_relation, json_t *entry)
{
    char flag[SPG_TYPE_NAME_SIZE];
    spell_key(key, value, of_a_relation, flag);
    const spg_option *option = find_option(flag, of_a_relation);
    const bool is_switch = option && (option->kind == SPG_SWITCH || option->kind == SPG_CONSTANT),
               is_path = spg_is_among("file|features|nodes", flag);
    const bool is_count =
        strcmp(flag, "nodes") == 0 && json_is_integer(value) && json_integer_value(value) >= 0;
    if (!option && !spg_is_among(of_a_relation ? RELATION_KEYS : "nodes", flag))
        return SPG_FAIL(&job->error, SPG_ERROR_INPUT,
                        "there is no key \"%.80s\"; %s, and the flags for reading that table", key,
                        of_a_relation ? "a relation takes file, from, to"
                                      : "a type takes features, nodes");
    if (json_is_null(value) || (is_switch && json_is_false(value) && strcmp(key, "header") != 0))
        return SPG_OK;
    json_t *text = is_count                ? json_incref(value)
                   : is_switch             ? (json_is_boolean(value) ? json_string("") : NULL)
                   : !is_path              ? spell_value(value, true)
                   : json_is_string(value) ? resolve_path(job, folder, json_string_value(value))
                                           : NULL;
    if (!text)
        return SPG_FAIL(&job->error, SPG_ERROR_INPUT, "\"%.80s\" takes %s", key,
                        is_switch ? "true or false"
                        : is_path ? "a path in quotes"
                                  : "a word, a number or a list of those");
    return json_object_set_new(entry, flag, text) == 0 ? SPG_OK : spg_out_of_memory(&job->error);
}

static spg_status check_relation(spg_job *job, const json_t *entry)
{
    if (!json_object_get(entry, "file") || !json_object_get(entry, "from") ||
        !json_object_get(entry, "to"))
        return SPG_FAIL(&job->error, SPG_ERROR_INPUT,
                        "a relation needs \"file\", \"from\" and \"to\"");
    for (int end = 0; end < 2; end++) {
        const char *type = json_string_value(json_object_get(entry, end ? "to" : "from"));
        if (!json_object_get(json_object_get(job->typed.manifest, "nodes"), type))
            return SPG_FAIL(
                &job->error, SPG_ERROR_INPUT,
                "there is no type \"%.80s\"; list it under \"nodes\", with {} if it has no table",
                type);
    }
    return SPG_OK;
}

static spg_status take_entry(spg_job *job, const char *folder, json_t *given, bool of_a_relation,
                             json_t *entry)
{
    const char *key;
    json_t *value;
    spg_settings unused;
    if (!json_is_object(given))
        return SPG_FAIL(&job->error, SPG_ERROR_INPUT,
                        "an entry is an object, such as {\"%s\": \"table.csv\"}",
                        of_a_relation ? "file" : "features");
    json_object_foreach (given, key, value)
        SPG_TRY(take_value(job, folder, key, value, of_a_relation, entry));
    SPG_TRY(of_a_relation ? check_relation(job, entry) : SPG_OK);
    return spg_apply_entry(job, entry, &unused);
}

static spg_status take_section(spg_job *job, const char *folder, json_t *manifest,
                               const char *section)
{
    const char *name;
    json_t *given;
    json_object_foreach (json_object_get(manifest, section), name, given) {
        json_t *entry = json_object();
        if (json_object_set_new(json_object_get(job->typed.manifest, section), name, entry) != 0)
            return spg_out_of_memory(&job->error);
        SPG_TRY(spg_in_entry(job, section, name,
                             take_entry(job, folder, given, *section == 'e', entry)));
    }
    return SPG_OK;
}

spg_status spg_take_manifest(spg_job *job, json_t *manifest, const char *folder)
{
    spg_status status;
    job->typed.manifest = json_pack("{s:{}, s:{}}", "nodes", "edges");
    job->typed.files = json_array();
    SPG_TRY_OR_CLEANUP(job->typed.manifest && job->typed.files ? SPG_OK
                                                               : spg_out_of_memory(&job->error));
    if (json_object_size(manifest) != 2 || !json_object_size(json_object_get(manifest, "nodes")) ||
        !json_object_size(json_object_get(manifest, "edges")))
        SPG_TRY_OR_CLEANUP(
            SPG_FAIL(&job->error, SPG_ERROR_INPUT,
                     "%.300s: JSON is read only as the manifest of a typed graph, with an object "
                     "\"nodes\" of types and one \"edges\" of relations; "
                     "save any other graph as an edge list or GraphML",
                     job->given.operands[0]));
    SPG_TRY_OR_CLEANUP(take_section(job, folder, manifest, "nodes"));
    status = take_section(job, folder, manifest, "edges");
cleanup:
    json_decref(manifest);
    return status;
}

static json_t *parse_json(spg_text text, json_error_t *fault)
{
    const size_t mark =
        spg_text_starts_with(text, SPG_BYTE_ORDER_MARK) ? strlen(SPG_BYTE_ORDER_MARK) : 0;
    return json_loadb(text.start + mark, text.length - mark, JSON_REJECT_DUPLICATES, fault);
}

static spg_status load_json(spg_job *job, const char *path, json_t **manifest)
{
    spg_input input;
    spg_byte_block text = {0};
    json_error_t fault;
    spg_status status = spg_input_open(path, &job->given.text, &input, &job->error);
    if (status == SPG_OK)
        status = spg_byte_block_refill(&text, spg_byte_block_text(&input.head), input.source,
                                       input.head.length + LONGEST_MANIFEST, &job->error);
    if (status == SPG_OK && !(*manifest = parse_json(spg_byte_block_text(&text), &fault)))
        status = SPG_FAIL_AT(
            &input, fault.line, &job->error,
            "%s; JSON is read only as the manifest of a typed graph, of up to 1 MiB", fault.text);
    spg_free(text.bytes);
    return spg_input_close(&input, status, &job->error);
}

spg_status spg_find_manifest(spg_job *job)
{
    const spg_settings *given = &job->given;
    const char *path = given->operands[0];
    char folder[PATH_MAX];
    json_t *manifest = NULL;
    if (path && spg_has_group(job->algorithm, &SPG_GRAPH_OPTIONS) && !job->typed.graph &&
        strlen(path) < PATH_MAX) {
        const bool is_json = spg_text_ends_with(spg_text_of(path), ".json") &&
                             given->graph_file.format == SPG_FORMAT_AUTO;
        SPG_TRY(is_json ? load_json(job, path, &manifest)
                        : spg_describe_ogb(path, &manifest, &job->error));
        if (manifest)
            return spg_take_manifest(job, manifest, is_json ? spg_folder_of(path, folder) : path);
    }
    if (!job->typed.graph && (given->path || given->to || given->relation))
        return SPG_FAIL(
            &job->error, SPG_ERROR_ARGUMENT,
            "--%s is for a job on a typed graph: a .json manifest, or a folder in OGB's layout",
            given->path ? "path"
            : given->to ? "to"
                        : "relation");
    return SPG_OK;
}

spg_status spg_apply_entry(spg_job *job, const json_t *entry, spg_settings *own)
{
    const char *key;
    json_t *value;
    *own = job->given;
    own->features = NULL;
    own->graph_file.text = &own->text;
    own->graph_file.graph = &own->graph;
    json_object_foreach ((json_t *)entry, key, value) {
        const spg_option *option = find_option(key, json_object_get(entry, "file"));
        if (option)
            SPG_TRY(spg_set_option(option, json_string_value(value), own, &job->error));
    }
    return SPG_OK;
}

spg_status spg_in_entry(spg_job *job, const char *section, const char *name, spg_status status)
{
    if (status == SPG_OK || status == SPG_ERROR_CANCELLED)
        return status;
    spg_error_prefix(&job->error, "%.200s, %s.%.80s: ", job->given.operands[0], section, name);
    return job->error.status = status == SPG_ERROR_ARGUMENT ? SPG_ERROR_INPUT : status;
}
