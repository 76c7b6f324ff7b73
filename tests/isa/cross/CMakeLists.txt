# The layers that hold the kernels, which need no other library, for tests/isa/neon.sh.
cmake_minimum_required(VERSION 3.21)
project(spargo_kernels LANGUAGES C CXX)
get_filename_component(PROJECT_SOURCE_DIR ../../.. ABSOLUTE)

include(${PROJECT_SOURCE_DIR}/cmake/Compiler.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/Layers.cmake)
foreach(layer core dense formats)
    add_subdirectory(${PROJECT_SOURCE_DIR}/${layer} ${layer})
endforeach()
add_executable(check_kernels ../check_kernels.c)
target_link_libraries(check_kernels PRIVATE spargo_core spargo_dense spargo_formats)
