/* Texts that are no table, but would pass for one. */
#include "io/text/sample.h"

#include "core/error.h"

#include <fnmatch.h>
#include <stdio.h>

enum {
    OPENING_LINES = 5,
    LINE_START = 100
};

/* A pattern is for the first lines, each of which ends in a newline, in any case. */
static const struct {
    const char *format, *pattern;
} SIGNS[] = {{"an HTML page", "<!doctype html*"},
             {"an HTML page", "<html[ >]*"},
             {"XML, such as GEXF", "<[?]xml *"},
             {"GraphML", "<graphml[ >\n]*"},
             {"GEXF", "<gexf[ >\n]*"},
             {"JSON", "{[\"\n]*"},
             {"JSON", "{ \"*"},
             {"JSON", "\\[[{[\n]*"},
             {"JSON", "\\[ [{[]*"},
             {"JSON", "\\[[0-9\"]*],\n*"},
             {"GML", "graph[ \n\t]\\[*"},
             {"GML", "graph\\[*"},
             {"GML", "creator *\ngraph[ \n\t]\\[*"},
             {"Graphviz's DOT", "digraph*{*"},
             {"Graphviz's DOT", "graph*{*--*"},
             {"Graphviz's DOT", "graph*{\n*"},
             {"Graphviz's DOT", "strict *graph*{*"},
             {"Pajek", "[*]vertices*"},
             {"Pajek", "[*]network*"},
             {"GDF", "nodedef>*"},
             {"UCINET's DL", "dl[ ,\n]*n*=*"},
             {"NetDraw's VNA", "[*]node data*"},
             {"Tulip's TLP", "(tlp *"},
             {"LEDA", "leda.graph*"},
             {"a TNTP network", "<number of *"},
             {"Turtle", "@prefix *"},
             {"ARFF", "@relation *"},
             {"Harwell-Boeing or Rutherford-Boeing", "*\n[rcpiq][suhzr][ae] *\n(*i*)*"}};

static const char *const EXTENSIONS[][2] = {
    {".tgf", "the Trivial Graph Format"}, {".g6", "graph6"}, {".s6", "sparse6"}, {".lgl", "LGL"}};

static bool is_comment(spg_text line)
{
    return line.length == 0 || strchr("#%", *line.start) || spg_text_starts_with(line, "//") ||
           spg_text_starts_with(line, "/*");
}

static const char *name_format(const spg_input *input, spg_cursor lines)
{
    char opening[OPENING_LINES * (LINE_START + 1) + 1] = "";
    int count = 0, used = 0;
    for (spg_text line; count < OPENING_LINES && (line = spg_next_line(&lines)).start;) {
        if (!is_comment(line)) {
            used += snprintf(opening + used, sizeof opening - used, "%.*s\n",
                             (int)spg_min_i64((int64_t)line.length, LINE_START), line.start);
            count++;
        }
    }
    for (size_t i = 0; i < SPG_COUNT_OF(SIGNS); i++)
        if (fnmatch(SIGNS[i].pattern, opening, FNM_CASEFOLD) == 0)
            return SIGNS[i].format;
    for (size_t i = 0; i < SPG_COUNT_OF(EXTENSIONS); i++)
        if (spg_text_ends_with(input->name, EXTENSIONS[i][0]))
            return EXTENSIONS[i][1];
    return NULL;
}

bool spg_text_format_is(const spg_input *input, const char *format)
{
    spg_input untouched = *input;
    spg_cursor lines;
    const char *found =
        spg_head_cursor(&untouched, &lines, NULL) == SPG_OK ? name_format(input, lines) : NULL;
    return found && !input->text.delimiter && strcmp(found, format) == 0;
}

/* A delimiter cannot say which way its arrow points. */
static spg_status refuse_arrows(spg_cursor lines, spg_error *error)
{
    const spg_text line = spg_next_line(&lines);
    const char *arrow =
        line.start && !is_comment(line) ? memmem(line.start, line.length, "<-", 2) : NULL;
    if (!arrow || memchr(line.start, '\t', line.length) || memchr(line.start, ',', line.length))
        return SPG_OK;
    return SPG_FAIL(error, SPG_ERROR_INPUT, "the rows have arrows; pass --delimiter %s",
                    arrow[2] == '>' ? "'<->' --undirected" : "'<-' --reverse");
}

spg_status spg_refuse_foreign_text(const spg_input *input, spg_cursor lines, spg_error *error)
{
    if (input->text.delimiter)
        return SPG_OK;
    SPG_TRY(refuse_arrows(lines, error));
    const char *format = name_format(input, lines);
    return format
               ? SPG_FAIL(
                     error, SPG_ERROR_INPUT,
                     "this looks like %s, which spargo does not read here; export it as a table, "
                     "or a graph as GraphML or Matrix Market",
                     format)
               : SPG_OK;
}
