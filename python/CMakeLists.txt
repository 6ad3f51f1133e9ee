# The Python package. A build has it whole in BUILD/python/posebake, and a wheel is the install component `python`.
set(default OFF)
if(POSEBAKE_TESTS AND NOT CMAKE_CROSSCOMPILING AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  set(default AUTO)
endif()
set(POSEBAKE_PYTHON ${default} CACHE STRING "Build the Python package, which needs pybind11: AUTO if possible, ON, OFF")
set_property(CACHE POSEBAKE_PYTHON PROPERTY STRINGS AUTO ON OFF)
if(NOT POSEBAKE_PYTHON)
  return()
endif()

set(need REQUIRED)
if(POSEBAKE_PYTHON STREQUAL "AUTO")
  set(need QUIET)
endif()
# The system's own Python comes first, because it is the one that has the system's NumPy. pip names its own.
find_program(Python_EXECUTABLE NAMES python3 python HINTS /usr/bin)
find_package(Python 3.9 ${need} COMPONENTS Interpreter Development.Module)
if(Python_FOUND)
  find_package(pybind11 CONFIG ${need})
endif()
if(NOT pybind11_FOUND)
  message(STATUS "The Python package is left out: it needs Python's headers and pybind11")
  return()
endif()

# The module, the library and the program lie side by side, which is also where Windows looks for a DLL.
set(package ${CMAKE_CURRENT_BINARY_DIR}/posebake)
find_package(Threads REQUIRED)
Python_add_library(posebake_module MODULE WITH_SOABI module.cpp)
target_link_libraries(posebake_module PRIVATE posebake::posebake pybind11::headers Threads::Threads posebake_options)
# It only passes calls on, and pybind11 is slow to optimise.
target_compile_options(posebake_module PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O1>)
set_target_properties(posebake_module PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY $<1:${package}>
                      UNITY_BUILD OFF CXX_VISIBILITY_PRESET hidden BUILD_RPATH_USE_ORIGIN ON
                      INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN> INSTALL_RPATH_USE_LINK_PATH ON)

file(GLOB sources CONFIGURE_DEPENDS posebake/*.py posebake/*.pyi posebake/py.typed)
add_custom_target(posebake_python ALL
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${sources} $<TARGET_FILE:posebake>
          $<$<PLATFORM_ID:Windows>:$<TARGET_FILE:posebake_api>> ${package}
  DEPENDS posebake posebake_module
  COMMAND_EXPAND_LISTS VERBATIM)

if(SKBUILD)
  # A wheel holds no links, so the library's file takes the name that the module asks for.
  set_target_properties(posebake_api PROPERTIES VERSION ${PROJECT_VERSION_MAJOR})
  install(TARGETS posebake_module posebake_api posebake
          RUNTIME DESTINATION posebake COMPONENT python
          LIBRARY DESTINATION posebake COMPONENT python NAMELINK_SKIP
          ARCHIVE EXCLUDE_FROM_ALL FILE_SET HEADERS EXCLUDE_FROM_ALL)
endif()
