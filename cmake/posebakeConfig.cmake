# find_package(posebake) gives posebake::posebake (the library), posebake::program and posebake_add_bake().

# Where /lib links to /usr/lib, this file may be found through the link, and the prefix would be taken for /.
get_filename_component(posebake_REAL_DIR "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
include("${posebake_REAL_DIR}/posebakeTargets.cmake")
include("${posebake_REAL_DIR}/PosebakeAddBake.cmake")
unset(posebake_REAL_DIR)
