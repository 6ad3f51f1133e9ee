foreach(folder common godot/files unity)
  add_subdirectory(${folder})
endforeach()
posebake_layer(USES engines/common engines/unity)
