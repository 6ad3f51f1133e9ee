# CPack runs this on the staged tree, to put things where and as Debian has them.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()
set(share ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share)

file(RENAME ${share}/doc/posebake/LICENSE ${share}/doc/posebake/copyright)
if(EXISTS ${share}/man/man1/posebake.1)
  execute_process(COMMAND gzip -9 --no-name ${share}/man/man1/posebake.1 COMMAND_ERROR_IS_FATAL ANY)
  # Debian's zsh looks in site-functions only under /usr/local.
  file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
endif()
