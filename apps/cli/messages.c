#include "messages.h"

#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <string.h>
#include <wchar.h>

void set_error(spg_error *error, spg_status status, const char *format, ...)
{
    spg_error raised = {.status = status}; /* the arguments may lie in `error` itself */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raised.message, sizeof raised.message, format, arguments);
    va_end(arguments);
    *error = raised;
}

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

phrase counted(int64_t count, const char *noun)
{
    phrase result;
    char digits[24], *next = result.text;
    const int length = snprintf(digits, sizeof digits, "%" PRId64, count);
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *next++ = ',';
        *next++ = digits[i];
    }
    snprintf(next, sizeof result.text - (next - result.text), "%s%s%s", *noun ? " " : "", noun,
             *noun && count != 1 ? "s" : "");
    return result;
}
