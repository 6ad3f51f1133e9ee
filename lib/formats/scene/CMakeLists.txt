posebake_layer(USES reduction text LIBRARIES TBB::tbb)
