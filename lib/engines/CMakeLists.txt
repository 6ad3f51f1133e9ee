foreach(folder common godot/files unity/files)
  add_subdirectory(${folder})
endforeach()
posebake_layer(USES engines/common)
