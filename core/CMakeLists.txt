spargo_add_layer(core
    arena.c
    context.c
    cpu.c
    decimal.cpp
    dtype.c
    error.c
    loader.c
    memory.c
    radix.c
    resources.c
    scan.c
    sort.c
    spinning.c
    storage.c
    threads.c
    top_k.c
    version.c)

# An installed command finds the plug-ins from its own folder.
include(GNUInstallDirs)
file(RELATIVE_PATH bindir_to_libdir ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_source_files_properties(loader.c PROPERTIES
    COMPILE_DEFINITIONS SPG_BINDIR_TO_LIBDIR="${bindir_to_libdir}")
