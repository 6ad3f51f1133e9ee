foreach(name page poses crowd diagrams play)
  if(POSEBAKE_HAS_REPORT_PAGE)
    posebake_command_test(${name} LABELS slow browser npm
                          COMMAND ${POSEBAKE_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.js $<TARGET_FILE:posebake>)
    set_tests_properties("web: ${name}" PROPERTIES TIMEOUT 600)
  else()
    posebake_skipped_test(${name} "this build has no report page" LABELS slow browser npm)
  endif()
endforeach()
