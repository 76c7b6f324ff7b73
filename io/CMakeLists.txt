file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
spargo_add_layer(io ${sources})

find_package(ZLIB REQUIRED)
# libarchive is opened on first use, so only its header is needed here.
pkg_check_modules(LIBARCHIVE REQUIRED libarchive)
target_include_directories(spargo_io SYSTEM PRIVATE ${LIBARCHIVE_INCLUDE_DIRS})
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
target_link_libraries(spargo_io PRIVATE ZLIB::ZLIB PkgConfig::JANSSON)
