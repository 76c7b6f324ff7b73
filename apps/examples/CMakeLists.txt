foreach(name aggregate pagerank propagate)
    add_executable(example_${name} ${name}.c)
    target_link_libraries(example_${name} PRIVATE spargo)
    set_target_properties(example_${name} PROPERTIES
        OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
endforeach()
