# Finds SuiteSparse:GraphBLAS 7.4 or later. It is opened on first use and never linked, so the build
# needs only its header and the name under which to open it. Where it is found, this sets
# GRAPHBLAS_INCLUDE_DIR and GRAPHBLAS_SONAME.

option(SPARGO_GRAPHBLAS "Build the GraphBLAS back end, where its header is found" ON)
if(NOT SPARGO_GRAPHBLAS)
    return()
endif()

find_path(GRAPHBLAS_INCLUDE_DIR GraphBLAS.h PATH_SUFFIXES suitesparse)
find_library(GRAPHBLAS_LIBRARY graphblas)
if(NOT GRAPHBLAS_INCLUDE_DIR OR NOT GRAPHBLAS_LIBRARY)
    message(STATUS "No GraphBLAS back end: install libgraphblas-dev to get it")
    return()
endif()

file(STRINGS ${GRAPHBLAS_INCLUDE_DIR}/GraphBLAS.h graphblas_version
    REGEX "^#define GxB_IMPLEMENTATION_(MAJOR|MINOR) ")
string(REGEX MATCHALL "[0-9]+" graphblas_version "${graphblas_version}")
list(JOIN graphblas_version "." graphblas_version)
if(graphblas_version VERSION_LESS 7.4)
    message(STATUS "No GraphBLAS back end: it needs version 7.4, not ${graphblas_version}")
    return()
endif()

# Option numbers differ between major versions, so only the header's own will do. A library outside
# the system's folders is opened by its full path.
string(REGEX MATCH "^[0-9]+" graphblas_major ${graphblas_version})
set(GRAPHBLAS_SONAME libgraphblas.so.${graphblas_major})
get_filename_component(graphblas_folder ${GRAPHBLAS_LIBRARY} DIRECTORY)
if(NOT graphblas_folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
    set(GRAPHBLAS_SONAME ${graphblas_folder}/${GRAPHBLAS_SONAME})
endif()
message(STATUS "GraphBLAS ${graphblas_version}: ${GRAPHBLAS_SONAME}")
