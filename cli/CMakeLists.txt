file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(posebake ${sources})
target_link_libraries(posebake PRIVATE posebake_pipeline posebake_commands_audit posebake_commands_explain posebake_commands_explore
                      posebake_commands_init posebake_commands_inspect posebake_commands_retarget posebake_commands_trace posebake_options CLI11::CLI11)
set_target_properties(posebake PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
