add_compile_definitions(TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
spargo_add_suites(io)
