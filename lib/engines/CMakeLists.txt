foreach(folder common)
  add_subdirectory(${folder})
endforeach()
posebake_layer(USES engines/common)
