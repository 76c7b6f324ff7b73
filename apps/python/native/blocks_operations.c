#include "operation.h"

const operation BLOCKS_OPERATIONS[] = {{0}};
