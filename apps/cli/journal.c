#include "journal.h"

#include "messages.h"

#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const double SECONDS_BEFORE_BAR = 1, SECONDS_BETWEEN_BARS = 0.1;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void append(char *text, size_t size, const char *separator, const char *addition)
{
    const size_t used = strlen(text);
    snprintf(text + used, size - used, "%s%s", used > 0 ? separator : "", addition);
}

static void hear_note(const char *note, void *listener)
{
    journal *self = listener;
    const size_t used = strlen(self->notes), length = strlen(note);
    if (used < length || strcmp(self->notes + used - length, note) != 0) /* each panel repeats it */
        append(self->notes, sizeof self->notes, "; ", note);
}

static void draw_bar(const char *task, double fraction, double seconds)
{
    static const char FULL[] = "##############################";
    const int width = (int)strlen(FULL), filled = (int)(fmin(fraction, 1) * width);
    if (fraction < 0)
        fprintf(stderr, "\r%-12s %.0f s\033[K", task, seconds);
    else
        fprintf(stderr, "\r%-12s [%-*.*s] %3.0f%%  %.0f s\033[K", task, width, filled, FULL,
                100 * fraction, seconds);
}

static bool hear_progress(const char *task, double fraction, void *listener)
{
    journal *self = listener;
    if (self->current == READ && strcmp(task, "building") == 0)
        enter_phase(self, BUILD);
    /* Work on disk is one call to the library, so only its reports tell the phases apart. */
    if (self->current == READ && (!strcmp(task, "propagating") || !strcmp(task, "aggregating")))
        enter_phase(self, COMPUTE);
    if (self->current != WRITE && strcmp(task, "writing") == 0)
        enter_phase(self, WRITE);
    const double time = now();
    if (self->may_draw && time - self->started >= SECONDS_BEFORE_BAR &&
        time - self->last_drawn >= SECONDS_BETWEEN_BARS) {
        draw_bar(task, fraction, time - self->started);
        self->drawn = true;
        self->last_drawn = time;
    }
    return true;
}

void open_journal(journal *self, bool quiet)
{
    *self =
        (journal){.quiet = quiet, .may_draw = !quiet && isatty(STDERR_FILENO), .started = now()};
    self->phase_started = self->started;
    spg_set_note_callback(hear_note, self);
    spg_set_progress_callback(hear_progress, self);
}

void enter_phase(journal *self, phase next)
{
    const double time = now();
    self->seconds[self->current] += time - self->phase_started;
    self->phase_started = time;
    self->current = next;
}

void say(journal *self, const char *format, ...)
{
    char clause[1024], *line = self->lines[self->current >= COMPUTE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(clause, sizeof clause, format, arguments);
    va_end(arguments);
    append(line, sizeof self->lines[0], "; ", clause);
    if (*self->notes) {
        append(line, sizeof self->lines[0], " (", self->notes);
        append(line, sizeof self->lines[0], "", ")");
    }
    *self->notes = '\0';
}

void clear_progress(journal *self)
{
    if (self->drawn)
        fputs("\r\033[K", stderr);
    self->drawn = false;
}

void print_summary(journal *self)
{
    for (size_t i = 0; i < 2 && !self->quiet; i++)
        if (print_safely(stderr, self->lines[i], INT_MAX) > 0)
            fputc('\n', stderr);
}

/* getrusage would count what a large parent held before it started this program. */
static long long peak_bytes(void)
{
    long long kilobytes = 0;
    char line[128];
    FILE *status = fopen("/proc/self/status", "re");
    while (status && fgets(line, sizeof line, status))
        if (strncmp(line, "VmHWM:", 6) == 0)
            kilobytes = strtoll(line + 6, NULL, 10);
    if (status)
        fclose(status);
    return 1024 * kilobytes;
}

spg_status record(journal *self, const char *key, json_t *value, spg_error *error)
{
    if (!self->findings)
        self->findings = json_object();
    return json_object_set_new(self->findings, key, value) == 0 ? SPG_OK : out_of_memory(error);
}

spg_status write_stats(journal *self, const char *path, spg_error *error)
{
    enter_phase(self, self->current);
    const spg_backend used =
        spg_last_backend() == SPG_BACKEND_AUTO ? SPG_BACKEND_NATIVE : spg_last_backend();
    json_t *stats =
        json_pack("{s:s, s:i, s:I, s:{s:f, s:f, s:f, s:f}}", "backend", spg_backend_name(used),
                  "threads", spg_get_num_threads(), "peak_bytes", peak_bytes(), "seconds", "read",
                  self->seconds[READ], "build", self->seconds[BUILD], "compute",
                  self->seconds[COMPUTE], "write", self->seconds[WRITE]);
    if (self->findings && json_object_update(stats, self->findings) != 0) {
        json_decref(stats);
        stats = NULL;
    }
    return write_json(path, stats, error);
}

spg_status write_json(const char *path, json_t *object, spg_error *error)
{
    char *text = object ? json_dumps(object, JSON_INDENT(2) | JSON_REAL_PRECISION(9)) : NULL;
    json_decref(object);
    if (!text)
        return out_of_memory(error);
    const size_t length = strlen(text);
    text[length] = '\n';
    const spg_status status = spg_write_bytes(path, text, length + 1, error);
    free(text);
    return status;
}
