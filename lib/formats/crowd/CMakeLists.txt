posebake_layer(USES formats/gltf LIBRARIES TBB::tbb tinyexr::tinyexr)
