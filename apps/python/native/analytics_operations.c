#include "operation.h"

const operation ANALYTICS_OPERATIONS[] = {{0}};
