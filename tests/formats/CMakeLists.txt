spargo_add_suites(formats compress conformance graphblas step)

# Version 8 and later fill a cache folder as they start, by default in the home directory.
set_tests_properties(formats.graphblas PROPERTIES
    ENVIRONMENT GRAPHBLAS_CACHE_PATH=${CMAKE_CURRENT_BINARY_DIR}/graphblas-cache)
get_target_property(definitions spargo_formats COMPILE_DEFINITIONS)
if(NOT definitions MATCHES SPG_GRAPHBLAS_SONAME)
    set_tests_properties(formats.graphblas PROPERTIES
        SKIP_REGULAR_EXPRESSION "this build of spargo has no graphblas back end")
endif()
