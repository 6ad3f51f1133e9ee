find_package(assimp REQUIRED)
find_package(CLI11 REQUIRED)
find_package(FastFloat REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(TBB REQUIRED)
find_package(tinyexr REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)
find_package(zstd REQUIRED)
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/document.h REQUIRED)
find_path(UTF8CPP_INCLUDE_DIR utf8cpp/utf8.h REQUIRED)
# xxHash is used as a header, inlined: a call into the shared library costs more than hashing a pose.
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# Debian's cpp-httplib has no CMake files.
find_package(httplib CONFIG QUIET)
if(NOT httplib_FOUND)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(cpp_httplib REQUIRED IMPORTED_TARGET cpp-httplib)
  add_library(httplib::httplib ALIAS PkgConfig::cpp_httplib)
endif()

if(TARGET zstd::libzstd_shared)
  set(zstd_library zstd::libzstd_shared)
else()
  set(zstd_library zstd::libzstd_static)
endif()

# vcpkg's tinyexr has no CMake files of its own.
if(NOT TARGET tinyexr::tinyexr)
  add_library(tinyexr::tinyexr ALIAS unofficial::tinyexr::tinyexr)
endif()

# yaml-cpp 0.7 has no namespaced target.
if(NOT TARGET yaml-cpp::yaml-cpp)
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()

# An Assimp from a conda environment needs the C++ runtime that lies beside it, which is newer than the system's.
get_filename_component(assimp_library_folder ${assimp_DIR}/../.. ABSOLUTE)
if(EXISTS ${assimp_library_folder}/libstdc++.so)
  set(cxx_runtime_folder ${assimp_library_folder})
  link_directories(${cxx_runtime_folder})
endif()
