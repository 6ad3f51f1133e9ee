posebake_layer(USES formats/gltf LIBRARIES FastFloat::fast_float TBB::tbb ZLIB::ZLIB)
