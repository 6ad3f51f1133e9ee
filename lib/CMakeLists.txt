# From the bottom up. Each folder's own CMakeLists.txt says what it uses.
foreach(folder base math rig kernels recipe expression timeline retarget graph run bake reduction platform text formats
               engines project analysis commands pipeline api)
  add_subdirectory(${folder})
endforeach()
