# The libFuzzer targets exist in a clang build with fuzzer-no-link among SPARGO_SANITIZE.
if(NOT SPARGO_SANITIZE MATCHES "fuzzer-no-link")
    return()
endif()

add_library(fuzz_harness OBJECT harness.c)
target_include_directories(fuzz_harness PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(fuzz_harness PUBLIC spargo_static)

foreach(name arrays graph_text market spg tables)
    add_executable(fuzz_${name} ${name}.c)
    target_link_libraries(fuzz_${name} PRIVATE fuzz_harness)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    # A short seeded run. For a long one: run.py BUILD NAME -max_total_time=600
    add_test(NAME fuzz.${name} COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/run.py
        ${PROJECT_BINARY_DIR} ${name} -seed=1 -runs=10000)
endforeach()
