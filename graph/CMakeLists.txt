spargo_add_layer(graph
    aggregate.c
    bipartite.c
    build.c
    constructors.c
    degree.c
    describe.c
    dictionary.c
    diffusion.c
    edge_list.c
    extrapolate.c
    generate.c
    graph.c
    names.c
    node_order.c
    normalize.c
    numbering.c
    pagerank.c
    propagate.c
    walk.c
    whole_number.c)

# Only its header is used.
pkg_check_modules(XXHASH REQUIRED libxxhash)
target_include_directories(spargo_graph SYSTEM PUBLIC ${XXHASH_INCLUDE_DIRS})
