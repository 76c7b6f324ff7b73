#include "core/context.h"

#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>

static _Thread_local struct {
    spg_progress_fn on_progress;
    void *progress_listener;
    spg_note_fn on_note;
    void *note_listener;
} context;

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
