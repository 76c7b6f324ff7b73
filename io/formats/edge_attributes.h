/* NetworkX's edge attributes, as in {'weight': 1.5, 'kind': 'road'}. */
#ifndef SPG_IO_FORMATS_EDGE_ATTRIBUTES_H
#define SPG_IO_FORMATS_EDGE_ATTRIBUTES_H

#include "core/text.h"

static inline bool spg_holds_attributes(spg_text cell)
{
    return spg_text_starts_with(cell, "{") && spg_text_ends_with(cell, "}");
}

/* The text of a value, without any np.float64() around it; NULL where the key is absent. */
spg_text spg_find_attribute(spg_text cell, spg_text key);

/* The first key that speaks of a length; NULL where there is none. */
spg_text spg_find_length_key(spg_text cell);

#endif
