# spargo-mpi parses and prints as the command does.
add_library(spargo_cli_parts STATIC flags.c messages.c)
target_include_directories(spargo_cli_parts INTERFACE .)
target_link_libraries(spargo_cli_parts PUBLIC spargo_job)

add_executable(spargo_cli backends.c convert.c facts.c generate.c main.c terminal.c)
set_target_properties(spargo_cli PROPERTIES OUTPUT_NAME spargo)
target_link_libraries(spargo_cli PRIVATE spargo_cli_parts spargo_job spargo_static)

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
