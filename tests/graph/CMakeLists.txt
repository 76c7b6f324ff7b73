file(GLOB names CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*)
list(TRANSFORM names REPLACE "^test_(.*)\\..*" "\\1")
spargo_add_suites(graph ${names})
