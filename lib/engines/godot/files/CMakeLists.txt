posebake_layer(USES formats/scene LIBRARIES FastFloat::fast_float ${zstd_library})
