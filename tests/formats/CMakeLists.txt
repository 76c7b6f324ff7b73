spargo_add_suites(formats)
include(../isa/Emulated.cmake)

# Version 8 and later fill a cache folder as they start, by default in the home directory.
set_tests_properties(formats.graphblas PROPERTIES
    ENVIRONMENT GRAPHBLAS_CACHE_PATH=${CMAKE_CURRENT_BINARY_DIR}/graphblas-cache)
get_target_property(definitions spargo_formats COMPILE_DEFINITIONS)
if(definitions MATCHES SPG_GRAPHBLAS_SONAME)
    target_compile_definitions(test_formats_graphblas PRIVATE ${definitions})
else()
    set_tests_properties(formats.graphblas PROPERTIES
        SKIP_REGULAR_EXPRESSION "this build of spargo has no graphblas back end")
endif()
