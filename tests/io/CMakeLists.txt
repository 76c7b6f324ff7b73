add_compile_definitions(TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
spargo_add_suites(io bounded columns decisions failures labels outputs parts plot round_trips scan spg)
