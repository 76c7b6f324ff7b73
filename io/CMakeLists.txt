spargo_add_layer(io
    bytes/encoding.c
    bytes/input.c
    bytes/output.c
    bytes/source.c
    read/cells.c
    read/edge_columns.c
    read/edge_list.c
    read/feature_match.c
    read/feature_table.c
    read/features.c
    read/format.c
    read/graph_file.c
    read/ids.c
    read/market.c
    read/market_entries.c
    read/market_header.c
    read/name_list.c
    read/npy.c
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
    write/pair.c
    write/table.c)

find_package(ZLIB REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
target_link_libraries(spargo_io PRIVATE ZLIB::ZLIB PkgConfig::JANSSON)
