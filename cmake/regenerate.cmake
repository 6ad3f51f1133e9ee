# Rewrites the committed files that come from the program's tables. With -DCHECK=ON it fails if one is out of date.
#   cmake -DPROGRAM=build/posebake [-DCHECK=ON] -P cmake/regenerate.cmake
cmake_minimum_required(VERSION 3.25)
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH root)

# The file is `opening`, then what the program prints for the other arguments.
function(keep_current name opening)
  execute_process(COMMAND ${PROGRAM} ${ARGN} OUTPUT_VARIABLE printed COMMAND_ERROR_IS_FATAL ANY)
  set(old "")
  if(EXISTS ${root}/${name})
    file(READ ${root}/${name} old)
  endif()
  if(old STREQUAL "${opening}${printed}")
    return()
  elseif(CHECK)
    message(SEND_ERROR "${name} is out of date; run: cmake --build build --target regenerate")
  else()
    file(WRITE ${root}/${name} "${opening}${printed}")
    message(STATUS "Rewrote ${name}")
  endif()
endfunction()

foreach(kind graph timeline manifest limits)
  keep_current(configs/${kind}.schema.json "" schema ${kind})
endforeach()

set(marker "<!-- The rest is generated: cmake --build build --target regenerate -->")
file(READ ${root}/docs/commands.md page)
string(FIND "${page}" "${marker}" written_length)
string(SUBSTRING "${page}" 0 ${written_length} written)
keep_current(docs/commands.md "${written}${marker}\n\n" manual --format markdown)
