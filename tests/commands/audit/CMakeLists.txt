posebake_test(test_program)
