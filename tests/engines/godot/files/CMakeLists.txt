posebake_test(posebake_formats zstd::libzstd_shared)
