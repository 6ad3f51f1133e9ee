# cmake -DNM=nm -DLIBRARY=FILE -P no_libm.cmake fails if the library calls a function of the C library whose last bits
# differ between versions and processors. lib/math/functions.h has ours.
# With Microsoft's tools, give -DLINKER=link.exe in place of NM.
if(LINKER)
  set(lister ${LINKER} /dump /symbols)
else()
  set(lister ${NM} --undefined-only)
endif()
execute_process(COMMAND ${lister} ${LIBRARY} OUTPUT_VARIABLE symbols ERROR_QUIET COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE "UNDEF[^\n|]*\\| " "U " symbols "${symbols}")
set(inexact "a?sinh?|a?cosh?|a?tanh?|atan2|sincos|exp|exp2|exp10|expm1|log|log2|log10|log1p|pow|cbrt|hypot|erfc?|[lt]gamma")
string(REGEX MATCHALL "U _*(imp_+)?(${inexact})[fl]?(_finite)?\n" calls "${symbols}")
if(calls)
  string(REGEX REPLACE "U |\n" "" calls "${calls}")
  list(REMOVE_DUPLICATES calls)
  message(FATAL_ERROR "${LIBRARY} calls the C library's ${calls}; use lib/math/functions.h, which gives the same bits "
                      "on every machine")
endif()
