if(NOT (SPARGO_SANITIZE MATCHES "address" AND CMAKE_C_COMPILER_ID STREQUAL Clang))
    return()
endif()

# Only the readers count coverage. In the kernels, threads would contend for the counters.
target_compile_options(spargo_io PRIVATE -fsanitize=fuzzer-no-link)

add_library(fuzz_harness OBJECT harness.c)
target_include_directories(fuzz_harness PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(fuzz_harness PUBLIC spargo_static)

foreach(name arrays graph_text graph_tools market spg tables)
    add_executable(fuzz_${name} ${name}.c)
    target_link_libraries(fuzz_${name} PRIVATE fuzz_harness)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    # A short seeded run. For a long one: run.py BUILD NAME -max_total_time=600
    add_test(NAME fuzz.${name} COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/run.py
        ${PROJECT_BINARY_DIR} ${name} -seed=1 -runs=10000)
endforeach()
