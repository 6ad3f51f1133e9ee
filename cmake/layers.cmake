if(MSVC)
  set(symbol_lister -DLINKER=${CMAKE_LINKER})
else()
  set(symbol_lister -DNM=${CMAKE_NM})
endif()

# posebake_layer(USES folders... LIBRARIES others... [WITHOUT subfolder]) makes a target of the current folder:
# posebake_formats_fbx of lib/formats/fbx. Subfolders that were added before are layers of their own.
# A layer links only what it uses, so a call upward fails to link in that layer's own tests.
function(posebake_layer)
  cmake_parse_arguments(PARSE_ARGV 0 layer "" "WITHOUT" "USES;LIBRARIES")
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR}/lib ${CMAKE_CURRENT_SOURCE_DIR})
  string(REPLACE "/" "_" target posebake_${folder})
  get_directory_property(inner_layers SUBDIRECTORIES)
  if(inner_layers)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  else()
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  endif()
  if(layer_WITHOUT)
    list(FILTER sources EXCLUDE REGEX "/${folder}/${layer_WITHOUT}/[^/]+$")
  endif()
  list(TRANSFORM layer_USES REPLACE "/" "_")
  list(TRANSFORM layer_USES PREPEND posebake_)
  add_library(${target} STATIC ${sources})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/lib)
  target_link_libraries(${target} PUBLIC ${layer_USES} fmt::fmt PRIVATE posebake_options ${layer_LIBRARIES})
  add_custom_command(TARGET ${target} POST_BUILD
                     COMMAND ${CMAKE_COMMAND} ${symbol_lister} -DLIBRARY=$<TARGET_FILE:${target}>
                             -P ${PROJECT_SOURCE_DIR}/cmake/no_libm.cmake)
endfunction()
