# The AVX-512 kernels, compiled for any x86-64 processor over stand-ins for their few intrinsics.
# These objects take the place of the library's, and the wrapper declares them usable.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT SPARGO_SANITIZE)
    set(native ${PROJECT_SOURCE_DIR}/formats/native)
    add_executable(test_emulated_avx512 ${CMAKE_CURRENT_LIST_DIR}/check_kernels.c
        ${CMAKE_CURRENT_LIST_DIR}/emulated/usable.c ${native}/avx512.c ${native}/tiles_avx512.c)
    target_include_directories(test_emulated_avx512
        PRIVATE ${CMAKE_CURRENT_LIST_DIR}/emulated ${PROJECT_SOURCE_DIR})
    target_compile_options(test_emulated_avx512 PRIVATE -O1 -Wno-psabi)
    target_link_options(test_emulated_avx512 PRIVATE LINKER:--wrap=spg_isa_obstacle)
    target_link_libraries(test_emulated_avx512 PRIVATE spargo_static m)
    add_test(NAME formats.emulated_avx512 COMMAND test_emulated_avx512 avx512)
    set_tests_properties(formats.emulated_avx512 PROPERTIES SKIP_RETURN_CODE 77)
endif()
