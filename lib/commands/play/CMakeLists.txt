posebake_layer(USES commands/explain commands/report LIBRARIES httplib::httplib)
if(WIN32)
  # The macros of Windows's headers must not reach the other sources.
  set_source_files_properties(server.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
