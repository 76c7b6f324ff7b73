# These need only Python's standard library.
foreach(name analytics commands dialects each_source features formats layout learning memory
    pictures repeats safety tutorial)
    add_test(NAME cli.${name} COMMAND Python3::Interpreter -B -m unittest test_${name}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(cli.${name} PROPERTIES ENVIRONMENT SPARGO=$<TARGET_FILE:spargo_cli>)
endforeach()
