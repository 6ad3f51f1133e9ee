foreach(folder files nodes tree)
  add_subdirectory(${folder})
endforeach()
posebake_layer(USES engines/godot/nodes engines/godot/tree)
