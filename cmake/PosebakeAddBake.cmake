# posebake_add_bake(NAME GRAPH file [TIMELINE file] [OUTPUT file] [OPTIONS option...] [EXCLUDE_FROM_ALL])
#
# Adds the target NAME, which bakes again when the program, the options or any file that the last bake read has changed.
# GRAPH and TIMELINE start from the current source folder. OUTPUT starts from the current binary folder, and is NAME.glb
# by default. The program is the target posebake::program, or else POSEBAKE_EXECUTABLE, which is looked for on the PATH.
include_guard(GLOBAL)

# A function keeps the policies of where it is defined, whatever its caller's are.
cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

function(posebake_add_bake name)
  cmake_parse_arguments(PARSE_ARGV 1 bake "EXCLUDE_FROM_ALL" "GRAPH;TIMELINE;OUTPUT" "OPTIONS")
  if(NOT DEFINED bake_GRAPH OR DEFINED bake_UNPARSED_ARGUMENTS OR DEFINED bake_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "Write posebake_add_bake(${name} GRAPH file [TIMELINE file] [OUTPUT file] [OPTIONS option...] "
                        "[EXCLUDE_FROM_ALL])")
  endif()

  if(TARGET posebake::program AND NOT POSEBAKE_EXECUTABLE)
    set(program posebake::program)
  else()
    find_program(POSEBAKE_EXECUTABLE posebake REQUIRED)
    set(program "${POSEBAKE_EXECUTABLE}")
  endif()

  set(inputs "")
  foreach(input IN LISTS bake_GRAPH bake_TIMELINE)
    cmake_path(ABSOLUTE_PATH input BASE_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" NORMALIZE)
    list(APPEND inputs "${input}")
  endforeach()
  if(NOT DEFINED bake_OUTPUT)
    set(bake_OUTPUT "${name}.glb")
  endif()
  cmake_path(ABSOLUTE_PATH bake_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
  set(depfile "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}.posebake.d")

  add_custom_command(
    OUTPUT "${bake_OUTPUT}"
    COMMAND "${program}" bake ${inputs} -o "${bake_OUTPUT}" --depfile "${depfile}" --depfile-for ninja ${bake_OPTIONS}
    DEPENDS "${program}" ${inputs}
    DEPFILE "${depfile}"
    COMMENT "Baking ${name}"
    VERBATIM)
  if(bake_EXCLUDE_FROM_ALL)
    add_custom_target(${name} DEPENDS "${bake_OUTPUT}")
  else()
    add_custom_target(${name} ALL DEPENDS "${bake_OUTPUT}")
  endif()
endfunction()

cmake_policy(POP)
