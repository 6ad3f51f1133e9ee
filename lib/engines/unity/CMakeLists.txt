foreach(folder files controller nodes)
  add_subdirectory(${folder})
endforeach()
posebake_layer(USES engines/unity/controller engines/unity/nodes)
