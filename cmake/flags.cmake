# Flags for all of our own code. A compiler that fuses a * b + c changes bits.
add_library(posebake_options INTERFACE)
if(MSVC)
  # /fp:precise fuses nothing since Visual Studio 2022, and older versions lack parts of C++20 that we use.
  if(MSVC_VERSION LESS 1930)
    message(FATAL_ERROR "posebake needs Visual Studio 2022 or later")
  endif()
  target_compile_options(posebake_options INTERFACE /fp:precise /utf-8 /permissive- /bigobj /W2
                         $<$<CXX_COMPILER_ID:Clang>:/clang:-ffp-contract=off>
                         $<$<BOOL:${POSEBAKE_WARNINGS_AS_ERRORS}>:/WX>)
else()
  target_compile_options(posebake_options INTERFACE -ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow
                         -Wno-missing-field-initializers $<$<BOOL:${POSEBAKE_WARNINGS_AS_ERRORS}>:-Werror>)
  # GCC's vectoriser fuses all the same where the processor can, as in a quaternion product under -march=native.
  target_compile_options(posebake_options INTERFACE
                         "$<$<CXX_COMPILER_ID:GNU>:-fno-tree-vectorize;-fno-tree-slp-vectorize>")
endif()

if(POSEBAKE_FUZZERS)
  target_compile_options(posebake_options INTERFACE -fsanitize=fuzzer-no-link)
endif()

if(WIN32)
  target_compile_definitions(posebake_options INTERFACE NOMINMAX WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0A00
                             $<$<BOOL:${MSVC}>:_CRT_SECURE_NO_WARNINGS>)
  # The limits on how deeply files may nest count on the 8 MB of stack that Linux gives.
  target_link_options(posebake_options INTERFACE $<IF:$<BOOL:${MSVC}>,/STACK:8388608,LINKER:--stack=8388608>)
endif()

if(MINGW)
  target_compile_options(posebake_options INTERFACE -Wa,-mbig-obj)
  # GCC there aligns the stack to 16 bytes only, yet spills wider vectors with aligned moves (its bug 54412).
  target_compile_options(posebake_options INTERFACE $<$<CXX_COMPILER_ID:GNU>:-Wa,-muse-unaligned-vector-move>)
endif()
