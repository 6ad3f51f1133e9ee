file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(posebake ${sources})
set(commands audit explain explore init inspect play retarget trace)
list(TRANSFORM commands PREPEND posebake_commands_)
target_link_libraries(posebake PRIVATE posebake_pipeline ${commands} posebake_options CLI11::CLI11)
set_target_properties(posebake PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Microsoft's std::filesystem reads narrow strings in the process's code page, which the manifest makes UTF-8.
if(MSVC)
  target_sources(posebake PRIVATE posebake.manifest)
elseif(WIN32)
  file(CONFIGURE OUTPUT manifest.rc CONTENT "1 24 \"${CMAKE_CURRENT_SOURCE_DIR}/posebake.manifest\"\n")
  target_sources(posebake PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/manifest.rc)
endif()
