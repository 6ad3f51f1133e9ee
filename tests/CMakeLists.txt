find_package(Catch2 2 REQUIRED)

add_library(test_support STATIC support/main.cpp support/files.cpp)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_support PUBLIC POSEBAKE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" CATCH_CONFIG_FAST_COMPILE)
target_link_libraries(test_support PUBLIC Catch2::Catch2 posebake_options nlohmann_json::nlohmann_json)
# Tests spend their time in the library, and Catch2's macros are slow to optimise.
target_compile_options(test_support PUBLIC -O0)
set_target_properties(test_support PROPERTIES UNITY_BUILD OFF)

# For tests that run graphs, on a rig whose poses can be read off.
add_library(test_stage STATIC support/ruler.cpp support/stage.cpp)
target_include_directories(test_stage PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_stage PRIVATE POSEBAKE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_stage PUBLIC posebake_io posebake_options)
target_compile_options(test_stage PRIVATE -O0)

# For tests that run the program: posebake_test(FOLDER layer test_program).
add_library(test_program STATIC support/program.cpp)
target_link_libraries(test_program PUBLIC test_support)
target_compile_definitions(test_program PUBLIC POSEBAKE_PROGRAM="${PROJECT_BINARY_DIR}/posebake")
add_dependencies(test_program posebake)

# posebake_test(FOLDER layer) makes one test program of tests/FOLDER, linked with that layer and those below it.
function(posebake_test folder layer)
  string(REPLACE "/" "_" name test_${folder})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE test_support posebake_${layer} ${ARGN})
  add_test(NAME ${folder} COMMAND ${name})
endfunction()

posebake_test(base base)
posebake_test(math math)
posebake_test(rig rig)
posebake_test(recipe recipe)
posebake_test(expression expression)
posebake_test(graph io test_stage)
posebake_test(io/text io test_stage)
posebake_test(cli base test_program)
posebake_test(io/import io meshoptimizer::meshoptimizer)
posebake_test(io/export io)
posebake_test(mannequin mannequin)
posebake_test(io/fbx io ZLIB::ZLIB)
posebake_test(check diagnose test_program)

add_subdirectory(package)

add_executable(bench_import bench/import.cpp)
target_link_libraries(bench_import PRIVATE posebake_io posebake_options assimp::assimp)

find_package(Python3 3.10 COMPONENTS Interpreter)
if(Python3_FOUND)
  add_test(NAME peers COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/peers/peers_test.py $<TARGET_FILE:posebake>)
else()
  message(STATUS "No Python 3.10: the tests with Blender, three.js and the glTF validator are skipped")
endif()
add_executable(same_bits determinism/same_bits.cpp)
target_compile_definitions(same_bits PRIVATE POSEBAKE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(same_bits PRIVATE posebake_io posebake_options)
add_test(NAME determinism COMMAND same_bits)

add_executable(bench_passes EXCLUDE_FROM_ALL bench/passes.cpp)
target_link_libraries(bench_passes PRIVATE posebake_io posebake_options)

# Without POSEBAKE_FUZZERS they are only compiled, so that they keep up with the code.
file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/*_fuzzer.cpp)
add_custom_target(fuzzers)
foreach(source ${fuzzers})
  get_filename_component(name ${source} NAME_WE)
  if(POSEBAKE_FUZZERS)
    add_executable(${name} ${source})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name} OBJECT EXCLUDE_FROM_ALL ${source})
  endif()
  target_link_libraries(${name} PRIVATE test_stage)
  add_dependencies(fuzzers ${name})
endforeach()
