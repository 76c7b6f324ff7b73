add_executable(spargo_cli
    aggregate.c
    analytics.c
    backends.c
    classify.c
    clustering.c
    convert.c
    correct_and_smooth.c
    degree.c
    distances.c
    each_source.c
    file_version.c
    flags.c
    generate.c
    groups.c
    impute.c
    info.c
    inputs.c
    journal.c
    label_propagate.c
    labels.c
    main.c
    memory.c
    messages.c
    outputs.c
    pagerank.c
    partition.c
    pictures.c
    predictions.c
    propagate.c
    propagation.c
    restart.c
    results.c
    shared_flags.c
    terminal.c)
set_target_properties(spargo_cli PROPERTIES OUTPUT_NAME spargo)
target_link_libraries(spargo_cli PRIVATE spargo_static PkgConfig::JANSSON m)

# main.c says why.
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND NOT SPARGO_SANITIZE)
    execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libgomp.a
        OUTPUT_VARIABLE libgomp_archive OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(IS_ABSOLUTE "${libgomp_archive}")
        target_link_libraries(spargo_cli PRIVATE ${libgomp_archive})
        target_link_options(spargo_cli PRIVATE LINKER:--as-needed LINKER:--exclude-libs,libgomp.a)
        target_compile_definitions(spargo_cli PRIVATE SPARGO_STATIC_LIBGOMP)
    endif()
endif()
