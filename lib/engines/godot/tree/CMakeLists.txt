posebake_layer(USES engines/common engines/godot/files)
