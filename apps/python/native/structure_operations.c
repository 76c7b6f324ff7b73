#include "operation.h"

const operation STRUCTURE_OPERATIONS[] = {{0}};
