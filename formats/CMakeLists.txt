spargo_add_layer(formats
    backend.c
    buckets.c
    check/check.c
    check/samples.c
    check/steps.c
    compress.c
    convert.c
    matrix.c
    merge.c
    native/native.c
    native/plan.c
    native/portable.c
    native/statistics.c
    native/vectors.c
    sparse.c)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    target_sources(spargo_formats PRIVATE native/avx2.c)
    set_source_files_properties(native/avx2.c PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma")
endif()

include(${PROJECT_SOURCE_DIR}/cmake/GraphBLAS.cmake)
if(GRAPHBLAS_SONAME)
    target_sources(spargo_formats PRIVATE
        graphblas/library.c
        graphblas/loans.c
        graphblas/products.c
        graphblas/step.c)
    target_include_directories(spargo_formats SYSTEM PRIVATE ${GRAPHBLAS_INCLUDE_DIR})
    target_compile_definitions(spargo_formats PRIVATE SPG_GRAPHBLAS_SONAME="${GRAPHBLAS_SONAME}")
endif()
