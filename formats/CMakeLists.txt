spargo_add_layer(formats
    backend.c
    buckets.c
    compress.c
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
