file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
spargo_add_layer(graph ${sources})
include(${PROJECT_SOURCE_DIR}/cmake/METIS.cmake OPTIONAL)

# Only its header is used.
pkg_check_modules(XXHASH REQUIRED libxxhash)
target_include_directories(spargo_graph SYSTEM PUBLIC ${XXHASH_INCLUDE_DIRS})
