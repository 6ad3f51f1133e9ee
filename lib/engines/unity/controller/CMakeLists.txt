posebake_layer(USES engines/common engines/unity/files)
