posebake_test(test_recordings TBB::tbb)
