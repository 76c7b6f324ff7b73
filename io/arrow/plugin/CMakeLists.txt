# The plug-in for Parquet and Arrow IPC files, spargo_arrow.so. Nothing links it, and it does not link
# libspargo. The Python package has no need of it, since it calls PyArrow.

set(SPARGO_PYARROW "" CACHE PATH "The folder of a pyarrow package, whose C++ libraries to use")
if(SPARGO_PYARROW)
    file(GLOB arrow_libraries
        ${SPARGO_PYARROW}/libarrow.so.[0-9]* ${SPARGO_PYARROW}/libparquet.so.[0-9]*)
else()
    find_package(Parquet CONFIG QUIET)
    if(NOT Parquet_FOUND OR Parquet_VERSION VERSION_LESS 23)
        message(STATUS "No Parquet plug-in: `make parquet` adds it")
        return()
    endif()
    set(arrow_libraries Parquet::parquet_shared)
endif()

add_library(spargo_arrow MODULE plugin.cpp)
set_target_properties(spargo_arrow PROPERTIES
    PREFIX "" CXX_STANDARD 20 INSTALL_RPATH_USE_LINK_PATH ON)
get_property(includes GLOBAL PROPERTY SPARGO_PUBLIC_INCLUDES)
target_include_directories(spargo_arrow PRIVATE ${PROJECT_SOURCE_DIR} ${includes})
target_link_libraries(spargo_arrow PRIVATE ${arrow_libraries})
if(SPARGO_PYARROW)
    target_include_directories(spargo_arrow SYSTEM PRIVATE ${SPARGO_PYARROW}/include)
    set_target_properties(spargo_arrow PROPERTIES INSTALL_RPATH ${SPARGO_PYARROW})
endif()
install(TARGETS spargo_arrow DESTINATION ${CMAKE_INSTALL_LIBDIR}/spargo)
