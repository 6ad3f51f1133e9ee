posebake_layer(USES engines/common)
target_include_directories(posebake_engines_unity_files SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
