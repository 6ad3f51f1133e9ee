posebake_test(posebake_formats ${zstd_library})
