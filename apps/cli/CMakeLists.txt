# spargo-mpi parses and prints as the command does.
add_library(spargo_cli_parts STATIC flags.c messages.c)
target_include_directories(spargo_cli_parts INTERFACE .)
target_link_libraries(spargo_cli_parts PUBLIC spargo_job)

# The Python module holds the whole command too; main.c says why.
add_library(spargo_command STATIC backends.c command.c convert.c facts.c generate.c groups.c terminal.c)
target_link_libraries(spargo_command PUBLIC spargo_cli_parts)

add_executable(spargo_cli main.c)
set_target_properties(spargo_cli PROPERTIES OUTPUT_NAME spargo)
target_link_libraries(spargo_cli PRIVATE spargo_command spargo_job spargo_static)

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
