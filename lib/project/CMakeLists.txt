posebake_layer(USES engines formats retarget LIBRARIES nlohmann_json::nlohmann_json TBB::tbb)
