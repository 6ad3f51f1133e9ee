# Makes the target posebake_report_page: the HTML of `report`, with three.js bundled in, as one string.
# The packages are installed into the build folder at the versions of package-lock.json.
set(POSEBAKE_REPORT_PAGE AUTO CACHE STRING "Build the HTML page, which needs npm: AUTO if possible, ON or fail, OFF")
set_property(CACHE POSEBAKE_REPORT_PAGE PROPERTY STRINGS AUTO ON OFF)

# Sets `fault` to what went wrong, or to nothing.
function(posebake_install_page_packages folder fault)
  set(${fault} "" PARENT_SCOPE)
  find_program(POSEBAKE_NODE NAMES node nodejs)
  find_program(POSEBAKE_NPM NAMES npm.cmd npm)
  if(NOT POSEBAKE_NODE OR NOT POSEBAKE_NPM)
    set(${fault} "Node.js or npm was not found." PARENT_SCOPE)
    return()
  endif()
  set(lock ${PROJECT_SOURCE_DIR}/package-lock.json)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${lock})
  file(SHA256 ${lock} digest)
  set(stamp ${folder}/node_modules/.installed-${digest})
  if(EXISTS ${stamp})
    return()
  endif()
  message(STATUS "Installing the report page's packages")
  file(MAKE_DIRECTORY ${folder})
  foreach(name package.json package-lock.json)
    file(COPY_FILE ${PROJECT_SOURCE_DIR}/${name} ${folder}/${name})
  endforeach()
  execute_process(COMMAND ${POSEBAKE_NPM} ci --omit=dev --ignore-scripts --prefer-offline --fetch-retries=1 --no-audit
                          --no-fund --no-update-notifier
                  WORKING_DIRECTORY ${folder} TIMEOUT 300 RESULT_VARIABLE status OUTPUT_QUIET ERROR_VARIABLE errors)
  if(status EQUAL 0)
    # esbuild's program is an optional package, which npm skips in silence when it cannot get it.
    execute_process(COMMAND ${POSEBAKE_NODE} -e "require('esbuild').transformSync('')" --input-type=commonjs
                    WORKING_DIRECTORY ${folder} RESULT_VARIABLE status ERROR_VARIABLE errors)
  endif()
  if(status EQUAL 0)
    file(TOUCH ${stamp})
  else()
    set(${fault} "Installing the page's packages with npm failed (${status}).\n${errors}" PARENT_SCOPE)
  endif()
endfunction()

function(posebake_add_report_page)
  set(folder ${PROJECT_BINARY_DIR}/report_page)
  set(page ${PROJECT_SOURCE_DIR}/web)
  set(fault "")
  if(POSEBAKE_REPORT_PAGE)
    posebake_install_page_packages(${folder} fault)
  endif()
  if(NOT fault STREQUAL "" AND NOT POSEBAKE_REPORT_PAGE STREQUAL "AUTO")
    message(FATAL_ERROR "The report page cannot be built. ${fault}")
  elseif(NOT fault STREQUAL "")
    message(WARNING "posebake will be built without the HTML page of `report`, `diff --html` and `verify`. ${fault}\n"
                    "Fix that and run CMake again, or silence this with -DPOSEBAKE_REPORT_PAGE=OFF.")
  endif()

  if(POSEBAKE_REPORT_PAGE AND fault STREQUAL "")
    set(source ${folder}/bundled_html.cpp)
    file(GLOB modules CONFIGURE_DEPENDS ${page}/*)
    add_custom_command(OUTPUT ${source} COMMAND ${POSEBAKE_NODE} ${page}/bundle.js ${folder} ${source}
                       DEPENDS ${modules} ${PROJECT_SOURCE_DIR}/package-lock.json
                       COMMENT "Bundling the report page" VERBATIM)
    set(POSEBAKE_HAS_REPORT_PAGE ON PARENT_SCOPE)
  else()
    set(source ${folder}/no_html.cpp)
    file(CONFIGURE OUTPUT ${source} CONTENT
         "#include <string_view>\nnamespace posebake::page {\nstd::string_view bundled_html() { return {}; }\n}\n")
  endif()
  add_library(posebake_report_page STATIC ${source})
  set_target_properties(posebake_report_page PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                                                        UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
endfunction()

posebake_add_report_page()
