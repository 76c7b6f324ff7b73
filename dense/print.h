/* The parts of a printed tensor, from which a layer above can lay out its own kinds. */
#ifndef SPG_DENSE_PRINT_H
#define SPG_DENSE_PRINT_H

#include "dense/tensor.h"

/* A caller's buffer. Text that does not fit is counted and dropped. */
typedef struct spg_page {
    char *text;
    size_t capacity;
    size_t length;
    size_t line_start;
} spg_page;

void spg_page_write(spg_page *page, const char *text);

/* Starts a line, with `indent` spaces. */
void spg_page_break(spg_page *page, int indent);

/* Writes ", " and a note such as "dtype=...", on a new line if it would not fit on this one. */
void spg_page_suffix(spg_page *page, const char *suffix, int indent);

/* Writes the nested brackets of a CPU tensor, whose first stands in column `indent`. */
void spg_page_elements(spg_page *page, const spg_tensor *tensor, int indent);

#endif
