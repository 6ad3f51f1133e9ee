# Nothing that is installed names the prefix, so the whole tree can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/posebake)
set(data_dir ${CMAKE_INSTALL_DATADIR}/posebake)

set_target_properties(posebake PROPERTIES EXPORT_NAME program)
add_executable(posebake::program ALIAS posebake)
# Dependencies from outside the system's folders are found where they were at build time.
set_target_properties(posebake posebake_api PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  # Assimp's target also names Assimp's own dependencies, which a package should not list as ours.
  set_property(TARGET posebake posebake_api APPEND PROPERTY LINK_OPTIONS LINKER:--as-needed)
endif()
install(TARGETS posebake posebake_api EXPORT posebake FILE_SET HEADERS INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

install(EXPORT posebake NAMESPACE posebake:: FILE posebakeTargets.cmake DESTINATION ${config_dir})
write_basic_package_version_file(${PROJECT_BINARY_DIR}/package/posebakeConfigVersion.cmake
                                 COMPATIBILITY SameMajorVersion)
install(FILES cmake/posebakeConfig.cmake cmake/PosebakeAddBake.cmake
              ${PROJECT_BINARY_DIR}/package/posebakeConfigVersion.cmake DESTINATION ${config_dir})

install(DIRECTORY configs/ DESTINATION ${data_dir}/schemas FILES_MATCHING PATTERN "*.schema.json"
        REGEX "/configs/[^.]*$" EXCLUDE)
install(DIRECTORY examples DESTINATION ${data_dir} USE_SOURCE_PERMISSIONS PATTERN build EXCLUDE)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})

if(TARGET posebake_help)
  install(FILES ${POSEBAKE_HELP_DIR}/posebake.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${POSEBAKE_HELP_DIR}/posebake DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  install(FILES ${POSEBAKE_HELP_DIR}/_posebake DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
  install(FILES ${POSEBAKE_HELP_DIR}/posebake.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
endif()
