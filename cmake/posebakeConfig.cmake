# find_package(posebake) gives posebake::posebake (the library), posebake::program and posebake_add_bake().
include("${CMAKE_CURRENT_LIST_DIR}/posebakeTargets.cmake")
