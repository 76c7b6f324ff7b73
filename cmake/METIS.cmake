# METIS is optional, and is opened on first use: the build needs only its header and the name under
# which to open it.

option(SPARGO_METIS "Partition graphs with METIS, where its header is found" ON)

# spargo_use_metis(TARGET) defines SPG_METIS_SONAME for the target if a usable METIS is found.
function(spargo_use_metis target)
    find_path(METIS_INCLUDE_DIR metis.h)
    find_library(METIS_LIBRARY metis)
    if(NOT METIS_INCLUDE_DIR OR NOT METIS_LIBRARY)
        message(STATUS "Building without METIS (libmetis-dev): no partition and no metis order")
        return()
    endif()
    file(STRINGS ${METIS_INCLUDE_DIR}/metis.h wide REGEX "^ *#define +IDXTYPEWIDTH +64")
    if(wide)
        message(STATUS "Building without METIS: the one found has 64-bit indices, not 32")
        return()
    endif()

    # Option numbers differ between 5.1 and 5.2, so a library outside the system's folders is opened
    # by its full path. Only some packagers give it a versioned name.
    set(soname libmetis.so)
    if(EXISTS ${METIS_LIBRARY}.5)
        string(APPEND soname .5)
    endif()
    get_filename_component(folder ${METIS_LIBRARY} DIRECTORY)
    if(NOT folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
        set(soname ${folder}/${soname})
    endif()
    message(STATUS "METIS: ${soname}")
    target_compile_definitions(${target} PRIVATE SPG_METIS_SONAME="${soname}")
    target_include_directories(${target} SYSTEM PRIVATE ${METIS_INCLUDE_DIR})
endfunction()

if(SPARGO_METIS)
    spargo_use_metis(spargo_graph)
endif()
