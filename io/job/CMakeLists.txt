# The runner and the algorithms' descriptors, which the command, the Python module and spargo-mpi
# share. They are no part of the installed library.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(spargo_job STATIC ${sources})
set_target_properties(spargo_job PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(spargo_job PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(spargo_job PUBLIC spargo_static PkgConfig::JANSSON m)
# A row of a table leaves out the fields that are zero.
target_compile_options(spargo_job PUBLIC -Wno-missing-field-initializers)
