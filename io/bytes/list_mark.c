#include "io/bytes/list_mark.h"

enum {
    NPY_LEAD = 10 /* the binary bytes before the text of a .npy header */
};

spg_list_mark spg_format_list_mark(int64_t checksum)
{
    spg_list_mark mark = {"\t"};
    for (int i = 1; i < SPG_MARK_LENGTH; i++)
        mark.text[i] = checksum >> (SPG_CHECKSUM_BITS - i) & 1 ? '\t' : ' ';
    return mark;
}

int64_t spg_parse_list_mark(spg_text head)
{
    const char *end =
        head.length > NPY_LEAD ? memchr(head.start + NPY_LEAD, '\n', head.length - NPY_LEAD) : NULL;
    if (!end)
        return SPG_UNMARKED;
    end -= end[-1] == '\r';
    if (end - head.start < SPG_MARK_LENGTH || end[-SPG_MARK_LENGTH] != '\t')
        return SPG_UNMARKED;
    int64_t checksum = 0;
    for (const char *bit = end - SPG_CHECKSUM_BITS; bit < end; bit++) {
        if (*bit != '\t' && *bit != ' ')
            return SPG_UNMARKED;
        checksum = 2 * checksum + (*bit == '\t');
    }
    return checksum;
}
