#include "io/text/times.h"

#include "core/error.h"
#include "io/text/numbers.h"

#include <fnmatch.h>
#include <stdio.h>
#include <time.h>

enum {
    LONGEST_TIME = 80,
    FINEST_FRACTION = 9,
    MOST_DECIMALS = 27 /* a long double holds such a power of ten exactly */
};

/* What a cell says, before it is checked. */
typedef struct civil_time {
    struct tm parts;
    int64_t fraction;
    int digits;
    spg_clock_kind kind;
} civil_time;

int spg_digits_of_unit(const char *format)
{
    static const char *const UNITS[] = {"s", "ms", "us", "ns", NULL};
    const int unit =
        format ? spg_text_among(spg_text_of(format + (strcmp(format, "%s") == 0)), UNITS) : -1;
    return unit < 0 ? -1 : 3 * unit;
}

const char *spg_describe_clock(spg_clock_kind kind)
{
    return kind == SPG_CLOCK_NUMBER ? "numbers"
           : kind == SPG_CLOCK_UTC  ? "times with a zone"
                                    : "times with no zone";
}

/* Fails for a number that 64 bits cannot hold exactly. */
static bool parse_decimal(const char *at, spg_time *time)
{
    const int sign = *at == '-' ? -1 : 1;
    spg_whole ticks = 0;
    int count = 0, point = -1;
    int64_t exponent = 0;
    for (at += *at == '-' || *at == '+';
         spg_is_digit(*at) || (point < 0 && (*at == '.' || *at == ',')); at++) {
        point = spg_is_digit(*at) ? point : count;
        ticks = spg_is_digit(*at) ? 10 * ticks + (*at - '0') : ticks;
        if ((count += spg_is_digit(*at)) > 36)
            return false;
    }
    if (count == 0 ||
        (*at && ((*at | 0x20) != 'e' || !spg_parse_integer(spg_text_of(at + 1), &exponent))) ||
        exponent < -MOST_DECIMALS || exponent > MOST_DECIMALS)
        return false;
    int digits = (point < 0 ? 0 : count - point) - (int)exponent;
    for (; digits > 0 && ticks % 10 == 0; digits--)
        ticks /= 10;
    for (; digits < 0 && ticks <= INT64_MAX; digits++)
        ticks *= 10;
    *time = (spg_time){(int64_t)(sign * ticks), digits, SPG_CLOCK_NUMBER};
    return ticks <= INT64_MAX && digits <= MOST_DECIMALS;
}

/* Takes from `fewest` to `most` digits, and then one of `marks` unless that is NULL. */
static bool take_number(const char **at, int fewest, int most, const char *marks, int *number)
{
    int count = 0;
    for (*number = 0; count < most && spg_is_digit(**at); count++)
        *number = 10 * *number + *(*at)++ - '0';
    return count >= fewest && (!marks || (**at && strchr(marks, *(*at)++)));
}

static const char *take_fraction(const char *at, civil_time *time)
{
    for (; spg_is_digit(*at) && time->digits < FINEST_FRACTION; time->digits++)
        time->fraction = 10 * time->fraction + *at++ - '0';
    return at + strspn(at, "0");
}

static bool parse_zone(const char *at, civil_time *time)
{
    int hours, minutes = 0;
    at += *at == ' ';
    if (!*at)
        return true;
    time->kind = SPG_CLOCK_UTC;
    if (spg_text_among(spg_text_of(at), (const char *[]){"Z", "UTC", "GMT", NULL}) >= 0)
        return true;
    const int sign = *at == '-' ? -1 : *at == '+';
    at++;
    if (!sign || !take_number(&at, 2, 2, NULL, &hours))
        return false;
    at += *at == ':';
    if (*at && !take_number(&at, 2, 2, NULL, &minutes))
        return false;
    time->parts.tm_gmtoff = 60L * sign * (60 * hours + minutes);
    return !*at && hours < 24 && minutes < 60;
}

/* The year comes first, so the month does second. */
static bool parse_iso(const char *at, civil_time *time)
{
    struct tm *parts = &time->parts;
    const bool is_basic = strspn(at, "0123456789") == 8;
    const char *marks = is_basic ? NULL : "-/";
    if (!take_number(&at, 4, 4, marks, &parts->tm_year) ||
        !take_number(&at, 1, 2, marks, &parts->tm_mon) ||
        !take_number(&at, 1, 2, NULL, &parts->tm_mday))
        return false;
    parts->tm_year -= 1900;
    parts->tm_mon--;
    time->kind = *at ? SPG_CLOCK_LOCAL : SPG_CLOCK_DATE;
    if (!*at)
        return true;
    if (!strchr("Tt ", *at++) || !take_number(&at, 1, 2, is_basic ? NULL : ":", &parts->tm_hour) ||
        !take_number(&at, 2, 2, NULL, &parts->tm_min))
        return false;
    if (*at == ':' || (is_basic && spg_is_digit(*at))) {
        at += *at == ':';
        if (!take_number(&at, 2, 2, NULL, &parts->tm_sec))
            return false;
        at = *at == '.' || *at == ',' ? take_fraction(at + 1, time) : at;
    }
    return parse_zone(at, time);
}

static bool names_utc(const char *cell)
{
    const char *name = strstr(cell, "UTC") ? strstr(cell, "UTC") : strstr(cell, "GMT");
    return name && (!name[3] || name[3] == ' ');
}

/* Why strptime would read a cell as another time than is meant; or NULL. */
static const char *find_misreading(const char *cell, const char *format)
{
    if (strstr(format, "%Z") && !strstr(format, "%z") && !names_utc(cell))
        return "names a zone other than UTC, which may mean several offsets; write the offset, and "
               "give %z";
    if (strstr(format, "%p") && strstr(format, "%H"))
        return "has a clock of 12 hours, so write %I for %H in --time-format";
    return NULL;
}

/* strptime lacks %f, for the fraction of a second, and its %Y would take 25 for the year 25. */
static bool parse_by_format(const char *cell, const char *format, civil_time *time)
{
    char first[LONGEST_TIME];
    const char *fraction = strstr(format, "%f");
    time->parts = (struct tm){.tm_year = 70, .tm_mday = 1};
    time->kind = strcasestr(format, "%z") ? SPG_CLOCK_UTC : SPG_CLOCK_LOCAL;
    snprintf(first, sizeof first, "%.*s",
             (int)(fraction ? (size_t)(fraction - format) : strlen(format)), format);
    const char *at = strptime(cell, first, &time->parts);
    if (at && fraction)
        at = strptime(take_fraction(at, time), fraction + 2, &time->parts);
    return at && !*at && time->parts.tm_year + 1900 >= 1000 && !find_misreading(cell, format);
}

static bool is_leap(int year)
{
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

/* Fails for a day or an hour that does not exist. timegm takes a lock, for which threads would
 * queue. */
static bool count_seconds(const struct tm *parts, int64_t *seconds)
{
    static const int DAYS_BEFORE[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    const int year = parts->tm_year + 1900, month = parts->tm_mon, before = year - 1;
    if (year < 1 || month < 0 || month > 11 || parts->tm_mday < 1 ||
        parts->tm_mday >
            DAYS_BEFORE[month + 1] - DAYS_BEFORE[month] + (month == 1 && is_leap(year)) ||
        parts->tm_hour > 23 || parts->tm_min > 59 || parts->tm_sec > 60)
        return false;
    const int64_t days_to_1970 = 719162, days = 365 * before + before / 4 - before / 100 +
                                                before / 400 + DAYS_BEFORE[month] +
                                                (month > 1 && is_leap(year)) + parts->tm_mday - 1 -
                                                days_to_1970;
    *seconds =
        ((days * 24 + parts->tm_hour) * 60 + parts->tm_min) * 60 + parts->tm_sec - parts->tm_gmtoff;
    return true;
}

/* The codes for the year and the clock of a cell such as 3/4/25 9:30 PM. */
static void guess_rest(const char *cell, char *rest, size_t size)
{
    const bool is_twelve = strcasestr(cell, "am") || strcasestr(cell, "pm"),
               has_clock = strchr(cell, ':');
    snprintf(rest, size, "%s%s%s%s",
             fnmatch("*[-/.][0-9][0-9][0-9][0-9]*", cell, 0) == 0 ? "%Y" : "%y",
             !has_clock  ? ""
             : is_twelve ? " %I:%M"
                         : " %H:%M",
             fnmatch("*:*:*", cell, 0) == 0 ? ":%S" : "", is_twelve ? " %p" : "");
}

static spg_status refuse_time(const char *cell, const char *format, spg_error *error)
{
    const char *mark = cell + strspn(cell, "0123456789");
    char rest[20];
    guess_rest(cell, rest, sizeof rest);
    if (format && find_misreading(cell, format))
        return SPG_FAIL(error, SPG_ERROR_INPUT, "\"%s\" %s", cell, find_misreading(cell, format));
    if (format)
        return SPG_FAIL(
            error, SPG_ERROR_INPUT,
            "\"%s\" is no time of the form that --time-format gives; mend one or the other%s", cell,
            strstr(format, "%Y") && rest[1] == 'y' ? " (a year of two digits is %y)" : "");
    if (mark > cell && mark <= cell + 2 && fnmatch("[-/.][0-9]*[-/.][0-9][0-9]*", mark, 0) == 0)
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "\"%s\" may have the day or the month first; pass --time-format "
                        "'%%d%c%%m%c%s' or --time-format '%%m%c%%d%c%s'",
                        cell, *mark, *mark, rest, *mark, *mark, rest);
    return SPG_FAIL(error, SPG_ERROR_INPUT,
                    "\"%s\" is no number of up to 18 digits, and no time in ISO 8601; mend it, or "
                    "give its form with --time-format",
                    cell);
}

spg_status spg_parse_time(spg_text cell, const char *format, spg_time *time, spg_error *error)
{
    char text[LONGEST_TIME];
    const int unit = spg_digits_of_unit(format);
    const size_t length = (size_t)spg_min_i64((int64_t)cell.length, LONGEST_TIME - 1);
    memcpy(text, cell.start, length);
    text[length] = '\0';
    if (length <= 11 && length > 6 && text[length - 4] == 'E' &&
        fnmatch("[1-9][.,]*E+1[1-9]", text, 0) == 0)
        return SPG_FAIL(
            error, SPG_ERROR_INPUT,
            "\"%s\" has lost its last digits, as in a spreadsheet; export the times in full", text);
    if ((!format || unit >= 0) && parse_decimal(text, time) &&
        time->digits + unit <= MOST_DECIMALS) {
        *time = unit < 0 ? *time : (spg_time){time->ticks, time->digits + unit, SPG_CLOCK_UTC};
        return SPG_OK;
    }
    if (spg_is_missing(cell))
        return SPG_FAIL(error, SPG_ERROR_INPUT,
                        "the time is missing; fill it in, or remove the row");
    civil_time civil = {0};
    int64_t seconds;
    if (unit >= 0 || !(format ? parse_by_format(text, format, &civil) : parse_iso(text, &civil)) ||
        !count_seconds(&civil.parts, &seconds))
        return refuse_time(text, format, error);
    const spg_whole ticks = seconds * spg_power_of_ten(civil.digits) + civil.fraction;
    *time = (spg_time){(int64_t)ticks, civil.digits, civil.kind};
    return spg_whole_fits_int64(ticks)
               ? SPG_OK
               : SPG_FAIL(error, SPG_ERROR_INPUT,
                          "\"%s\" does not fit in 64 bits; give it fewer decimals", text);
}

spg_text spg_format_time(int64_t ticks, const spg_clock *clock, spg_name_buffer *buffer)
{
    const bool is_number = clock->kind == SPG_CLOCK_NUMBER;
    const int64_t per_unit = (int64_t)spg_power_of_ten(clock->digits), remainder = ticks % per_unit;
    const int64_t fraction = remainder >= 0 ? remainder
                             : is_number    ? -remainder
                                            : remainder + per_unit;
    const time_t whole = ticks / per_unit - (remainder < 0 && !is_number);
    struct tm parts;
    const size_t length = is_number || !gmtime_r(&whole, &parts)
                              ? (size_t)snprintf(buffer->text, sizeof buffer->text, "%s%" PRId64,
                                                 ticks < 0 && whole == 0 ? "-" : "", (int64_t)whole)
                              : strftime(buffer->text, sizeof buffer->text,
                                         clock->kind == SPG_CLOCK_DATE ? "%F" : "%FT%T", &parts);
    snprintf(buffer->text + length, sizeof buffer->text - length, "%s%.*" PRId64 "%s",
             fraction ? "." : "", fraction ? clock->digits : 0, fraction,
             clock->kind == SPG_CLOCK_UTC ? "Z" : "");
    return spg_text_of(buffer->text);
}
