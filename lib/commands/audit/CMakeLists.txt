posebake_layer(USES commands/report commands/retarget LIBRARIES TBB::tbb)
