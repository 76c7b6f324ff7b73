#include "messages.h"

#include <limits.h>
#include <math.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

static const double SECONDS_BETWEEN_BARS = 0.1;

int print_safely(FILE *stream, const char *text, int room)
{
    int taken = 0;
    for (size_t left = strlen(text); left > 0;) {
        wchar_t character;
        size_t length = mbrtowc(&character, text, left, &(mbstate_t){0});
        const int width = length <= left ? wcwidth(character) : -1;
        length = length <= left ? length : 1;
        if (taken + (width < 0 ? 1 : width) > room)
            break;
        if (stream)
            fwrite(width < 0 ? "?" : text, 1, width < 0 ? 1 : length, stream);
        taken += width < 0 ? 1 : width;
        text += length;
        left -= length;
    }
    return taken;
}

void print_message(const char *message)
{
    char line[sizeof((spg_error *)NULL)->message];
    for (const char *end; message; message = end ? end + 1 : NULL) {
        end = strstr(message, "\n  ");
        snprintf(line, sizeof line, "%.*s", (int)(end ? (size_t)(end - message) : strlen(message)),
                 message);
        for (char *tab = line; (tab = strchr(tab, '\t'));)
            *tab = ' ';
        print_safely(stderr, line, INT_MAX);
        fputc('\n', stderr);
    }
}

void print_summary(const spg_run_log *log)
{
    for (size_t i = 0; i < SPG_COUNT_OF(log->lines); i++)
        if (print_safely(stderr, log->lines[i], INT_MAX) > 0)
            fputc('\n', stderr);
    char line[sizeof log->warnings + 16];
    for (const char *warning = log->warnings, *end; (end = strchr(warning, '\n'));
         warning = end + 1) {
        snprintf(line, sizeof line, "warning: %.*s", (int)(end - warning), warning);
        print_message(line);
    }
}

static struct {
    double started, last_drawn;
    bool is_wanted, is_drawn;
    spg_forecast forecast;
} bar;

static bool draw_bar(const char *task, double fraction, void *unused)
{
    static const char FULL[] = "##############################";
    (void)unused;
    const char *advice;
    const double now = spg_seconds_now(), seconds = now - bar.started,
                 left = spg_seconds_left(&bar.forecast, task, fraction, &advice);
    if (advice) {
        clear_progress();
        fprintf(stderr, "about %s left: %s\n", spg_duration(left).text, advice);
    }
    if (!bar.is_wanted || seconds < SPG_SECONDS_BEFORE_BAR ||
        now - bar.last_drawn < SECONDS_BETWEEN_BARS)
        return true;
    const int width = (int)strlen(FULL), filled = (int)(fmin(fraction, 1) * width);
    if (fraction < 0)
        fprintf(stderr, "\r%-12s %.0f s\033[K", task, seconds);
    else
        fprintf(stderr, "\r%-12s [%-*.*s] %3.0f%%  %.0f s%s%s\033[K", task, width, filled, FULL,
                100 * fraction, seconds, left >= 1 ? ", left: " : "",
                left >= 1 ? spg_duration(left).text : "");
    bar.is_drawn = true;
    bar.last_drawn = now;
    return true;
}

void show_progress(spg_run_log *log)
{
    bar.started = spg_seconds_now();
    bar.is_wanted = isatty(STDERR_FILENO);
    log->on_progress = draw_bar;
}

void clear_progress(void)
{
    if (bar.is_drawn)
        fputs("\r\033[K", stderr);
    bar.is_drawn = false;
}
