if(WIN32)
  return()  # tools/windows/build.sh makes the zip
endif()

# `cpack --config build/CPackConfig.cmake -B build` makes a .deb for the system that it was built on.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_VENDOR "The posebake contributors")
set(CPACK_PACKAGE_CONTACT "The posebake contributors" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION "posebake runs an animation graph, written in YAML, over FBX and glTF clips
and a timeline of inputs. It writes the animation, explains it, or compares
it with a golden one. This package has the program, the C++ library with its
header and CMake files, JSON Schemas for editors, and examples.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
    WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/cmake/package_debian.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
