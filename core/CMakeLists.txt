spargo_add_layer(core
    context.c cpu.c decimal.cpp dtype.c error.c loader.c memory.c radix.c scan.c storage.c version.c)
