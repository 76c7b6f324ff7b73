# These need only Python's standard library.
file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(suite ${suites})
    string(REGEX REPLACE "^test_(.*)\\.py$" "\\1" name ${suite})
    add_test(NAME cli.${name} COMMAND Python3::Interpreter -B -m unittest test_${name}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(cli.${name} PROPERTIES ENVIRONMENT SPARGO=$<TARGET_FILE:spargo_cli>)
endforeach()
