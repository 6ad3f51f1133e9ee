posebake_test(posebake_formats test_recordings ZLIB::ZLIB)
