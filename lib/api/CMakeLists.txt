# The installed library. It is shared and holds the layers, so that its callers need none of our dependencies' headers.
add_library(posebake_api SHARED diagnosis.cpp frame.cpp graph.cpp keys.cpp player.cpp run.cpp)
add_library(posebake::posebake ALIAS posebake_api)
target_sources(posebake_api PUBLIC FILE_SET HEADERS BASE_DIRS ${PROJECT_SOURCE_DIR}/include
               FILES ${PROJECT_SOURCE_DIR}/include/posebake/posebake.h)
target_compile_features(posebake_api INTERFACE cxx_std_17)
target_link_libraries(posebake_api PRIVATE posebake_project posebake_options TBB::tbb)
target_link_directories(posebake_api INTERFACE ${cxx_runtime_folder})
set_target_properties(posebake_api PROPERTIES OUTPUT_NAME posebake EXPORT_NAME posebake VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR} CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  target_link_options(posebake_api PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  set_target_properties(posebake_api PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()
