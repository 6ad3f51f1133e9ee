posebake_test(test_stage)
