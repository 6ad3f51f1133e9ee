set(lacking "")
if(NOT TARGET posebake_python)
  set(lacking "the Python package was not built; it needs Python's headers and pybind11")
else()
  execute_process(COMMAND ${Python_EXECUTABLE} -c "import numpy, pytest" RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL 0)
    set(lacking "it needs pytest and NumPy for ${Python_EXECUTABLE}")
  endif()
endif()

# pytest_test(NAME [LABELS ...] COMMAND ARGUMENT...) runs pytest from the top of the checkout, on the build's package.
function(pytest_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "LABELS;COMMAND")
  if(lacking)
    posebake_skipped_test(${name} "${lacking}" LABELS slow ${test_LABELS})
    return()
  endif()
  posebake_command_test(${name} LABELS slow ${test_LABELS}
                        COMMAND ${Python_EXECUTABLE} -B -m pytest -p no:cacheprovider -q -rs ${test_COMMAND})
  # pytest exits with 0 when it has skipped everything.
  set_tests_properties("${test_folder}: ${name}" PROPERTIES WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                       ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped")
endfunction()

foreach(name commands graph inputs interrupt player run stubs)
  pytest_test(${name} COMMAND tests/python/${name}_test.py)
endforeach()
pytest_test("the pytest example" COMMAND examples/python)
pytest_test("the Blender example, on the mannequin" LABELS blender COMMAND tests/python/blender_test.py -k "not real")
pytest_test("the Blender example, on real characters" LABELS blender shared COMMAND tests/python/blender_test.py -k real)
