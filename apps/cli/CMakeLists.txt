add_executable(spargo_cli
    aggregate.c
    backends.c
    convert.c
    degree.c
    flags.c
    generate.c
    info.c
    inputs.c
    journal.c
    main.c
    messages.c
    pagerank.c
    propagate.c
    results.c
    shared_flags.c
    terminal.c)
set_target_properties(spargo_cli PROPERTIES OUTPUT_NAME spargo)
target_link_libraries(spargo_cli PRIVATE spargo_static PkgConfig::JANSSON m)
