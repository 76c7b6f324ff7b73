spargo_add_layer(io
    bytes/archive.c
    bytes/encoding.c
    bytes/gzip.c
    bytes/input.c
    bytes/libarchive.c
    bytes/output.c
    bytes/source.c
    read/adjacency_list.c
    read/array_graph.c
    read/cells.c
    read/dimacs.c
    read/display_names.c
    read/edge_list.c
    read/edge_rules.c
    read/feature_match.c
    read/feature_table.c
    read/features.c
    read/format.c
    read/graph_file.c
    read/ids.c
    read/market.c
    read/market_entries.c
    read/market_header.c
    read/metis.c
    read/name_list.c
    read/npy.c
    read/npz.c
    read/spg.c
    spg_format.c
    table.c
    text/delimiter.c
    text/header.c
    text/numbers.c
    text/rows.c
    text/sample.c
    text/scan.c
    write/graph.c
    write/lines.c
    write/market.c
    write/npy.c
    write/npz.c
    write/pair.c
    write/spg.c
    write/table.c
    write/tensor.c)

find_package(ZLIB REQUIRED)
# libarchive is opened on first use, so only its header is needed here.
pkg_check_modules(LIBARCHIVE REQUIRED libarchive)
target_include_directories(spargo_io SYSTEM PRIVATE ${LIBARCHIVE_INCLUDE_DIRS})
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
target_link_libraries(spargo_io PRIVATE ZLIB::ZLIB PkgConfig::JANSSON)
