#include "operation.h"

const operation LEARNING_OPERATIONS[] = {{0}};
