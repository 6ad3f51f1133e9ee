foreach(folder common godot unity)
  add_subdirectory(${folder})
endforeach()
posebake_layer(USES engines/common engines/godot engines/unity)
