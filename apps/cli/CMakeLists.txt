file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(spargo_cli ${sources})
set_target_properties(spargo_cli PROPERTIES OUTPUT_NAME spargo)
target_link_libraries(spargo_cli PRIVATE spargo_static PkgConfig::JANSSON m)
