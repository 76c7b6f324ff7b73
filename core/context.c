#include "core/context.h"

#include "core/error.h"

#include <omp.h>
#include <stdarg.h>
#include <stdio.h>

/* About 30 microseconds of work, a few times what it takes to wake a thread. */
enum {
    WORK_PER_THREAD = 1 << 15
};

static _Thread_local struct {
    int threads;
    spg_progress_fn on_progress;
    void *progress_listener;
    spg_note_fn on_note;
    void *note_listener;
} context;

void spg_set_num_threads(int threads)
{
    context.threads = threads;
}

int spg_get_num_threads(void)
{
    int threads = context.threads > 0 ? context.threads : omp_get_max_threads();
    return threads < SPG_MAX_THREADS ? threads : SPG_MAX_THREADS;
}

int spg_threads_for(int64_t work)
{
    if (work / WORK_PER_THREAD < 2)
        return 1;
    return (int)spg_min_i64(spg_get_num_threads(), work / WORK_PER_THREAD);
}

void spg_set_progress_callback(spg_progress_fn callback, void *listener)
{
    context.on_progress = callback;
    context.progress_listener = listener;
}

spg_status spg_progress(const char *task, double fraction, spg_error *error)
{
    if (context.on_progress && !context.on_progress(task, fraction, context.progress_listener))
        return SPG_FAIL(error, SPG_ERROR_CANCELLED, "cancelled while %s", task);
    return SPG_OK;
}

void spg_set_note_callback(spg_note_fn callback, void *listener)
{
    context.on_note = callback;
    context.note_listener = listener;
}

void spg_note(const char *format, ...)
{
    if (!context.on_note)
        return;
    char note[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note, sizeof note, format, arguments);
    va_end(arguments);
    context.on_note(note, context.note_listener);
}
