# Flags for all of our own code. Without -ffp-contract=off a compiler may fuse a * b + c, which changes bits.
add_library(posebake_options INTERFACE)
target_compile_options(posebake_options INTERFACE -ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow
                       -Wno-missing-field-initializers $<$<BOOL:${POSEBAKE_WARNINGS_AS_ERRORS}>:-Werror>)
# GCC's vectoriser fuses all the same where the processor can, as in a quaternion product under -march=native.
target_compile_options(posebake_options INTERFACE
                       "$<$<CXX_COMPILER_ID:GNU>:-fno-tree-vectorize;-fno-tree-slp-vectorize>")

if(POSEBAKE_FUZZERS)
  target_compile_options(posebake_options INTERFACE -fsanitize=fuzzer-no-link)
endif()

# posebake_layer(FOLDER USES layers... LIBRARIES others...) makes the target posebake_FOLDER from lib/FOLDER.
# A layer links only the layers below it, so a call upward fails to link in that layer's own tests.
function(posebake_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;LIBRARIES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/lib/${folder}/*.cpp)
  list(TRANSFORM layer_USES PREPEND posebake_)
  add_library(posebake_${folder} STATIC ${sources})
  set_target_properties(posebake_${folder} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
  target_include_directories(posebake_${folder} PUBLIC ${PROJECT_SOURCE_DIR}/lib)
  target_link_libraries(posebake_${folder} PUBLIC ${layer_USES} fmt::fmt PRIVATE posebake_options ${layer_LIBRARIES})
  add_custom_command(TARGET posebake_${folder} POST_BUILD
                     COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:posebake_${folder}>
                             -P ${PROJECT_SOURCE_DIR}/cmake/no_libm.cmake)
endfunction()
