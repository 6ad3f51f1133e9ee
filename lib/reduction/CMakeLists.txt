posebake_layer(USES kernels LIBRARIES TBB::tbb)
