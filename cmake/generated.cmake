# Files that the program writes about itself.

# A cross-compiled program runs only through an emulator, if there is one.
if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
  message(STATUS "Cross-compiling with no emulator: the man page and the shell completions are left out")
  return()
endif()

set(POSEBAKE_HELP_DIR ${PROJECT_BINARY_DIR}/help)
add_custom_command(
  OUTPUT ${POSEBAKE_HELP_DIR}/posebake.1 ${POSEBAKE_HELP_DIR}/posebake ${POSEBAKE_HELP_DIR}/_posebake
         ${POSEBAKE_HELP_DIR}/posebake.fish
  COMMAND posebake manual -o ${POSEBAKE_HELP_DIR}/posebake.1
  COMMAND posebake completion bash -o ${POSEBAKE_HELP_DIR}/posebake
  COMMAND posebake completion zsh -o ${POSEBAKE_HELP_DIR}/_posebake
  COMMAND posebake completion fish -o ${POSEBAKE_HELP_DIR}/posebake.fish
  DEPENDS posebake
  COMMENT "Writing the man page and the shell completions"
  VERBATIM)
add_custom_target(posebake_help ALL DEPENDS ${POSEBAKE_HELP_DIR}/posebake.1)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CROSSCOMPILING)
  add_custom_target(regenerate
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:posebake> -P ${PROJECT_SOURCE_DIR}/cmake/regenerate.cmake
    VERBATIM)
endif()
