posebake_test(test_recordings tinyexr::tinyexr)
