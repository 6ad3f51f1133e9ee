posebake_layer(USES rig LIBRARIES hwy::hwy)
# Highway includes each source once per instruction set. The compiler's own vectoriser is off, so "scalar" is scalar.
set_target_properties(posebake_kernels PROPERTIES UNITY_BUILD OFF)
target_compile_options(posebake_kernels PRIVATE "$<$<NOT:$<BOOL:${MSVC}>>:-fno-tree-vectorize;-fno-tree-slp-vectorize>")
target_include_directories(posebake_kernels SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
# Highway's NEON code asks for this extension, and GCC does not hand that on to the constructors that it makes for our
# structs of vectors. Nothing here uses its instructions.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  target_compile_options(posebake_kernels PRIVATE -march=armv8-a+crypto)
endif()
