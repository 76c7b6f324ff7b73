spargo_add_layer(core
    arena.c
    context.c
    cpu.c
    decimal.cpp
    dtype.c
    error.c
    half.c loader.c
    memory.c
    radix.c
    scan.c
    storage.c
    version.c)
