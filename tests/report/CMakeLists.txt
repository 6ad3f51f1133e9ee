add_executable(test_report report_test.cpp)
target_link_libraries(test_report PRIVATE test_program posebake_diagnose)
target_compile_definitions(test_report PRIVATE POSEBAKE_HAS_REPORT_PAGE=$<IF:$<BOOL:${POSEBAKE_HAS_REPORT_PAGE}>,true,false>)
add_test(NAME report COMMAND test_report)

if(POSEBAKE_HAS_REPORT_PAGE)
  foreach(name page poses)
    add_test(NAME report/${name}
             COMMAND ${POSEBAKE_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.js $<TARGET_FILE:posebake>)
    set_tests_properties(report/${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
  endforeach()
else()
  message(STATUS "No report page: its tests in a browser are skipped")
endif()
