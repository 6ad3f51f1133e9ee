posebake_layer(USES formats/assimp LIBRARIES TBB::tbb)
