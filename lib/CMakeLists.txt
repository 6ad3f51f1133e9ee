posebake_layer(base LIBRARIES FastFloat::fast_float)
target_compile_definitions(posebake_base PUBLIC POSEBAKE_VERSION="${PROJECT_VERSION}")
target_include_directories(posebake_base SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
posebake_layer(math)
posebake_layer(rig USES base math)

posebake_layer(kernels USES rig LIBRARIES hwy::hwy)
# Highway includes kernels.cpp once per instruction set. The compiler's own vectoriser is off, so "scalar" is scalar.
set_target_properties(posebake_kernels PROPERTIES UNITY_BUILD OFF)
set_source_files_properties(kernels/kernels.cpp PROPERTIES COMPILE_OPTIONS "-fno-tree-vectorize;-fno-tree-slp-vectorize")
target_include_directories(posebake_kernels SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(avx2_flag -mavx2)
  set(avx512_flag -mavx512f)
  foreach(set avx2 avx512)
    add_library(digest_${set} OBJECT kernels/digest.cpp)
    set_target_properties(digest_${set} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
    target_include_directories(digest_${set} PRIVATE . ${XXHASH_INCLUDE_DIR})
    target_compile_definitions(digest_${set} PRIVATE POSEBAKE_DIGEST=digest_${set})
    target_compile_options(digest_${set} PRIVATE ${${set}_flag})
    target_sources(posebake_kernels PRIVATE $<TARGET_OBJECTS:digest_${set}>)
  endforeach()
endif()

posebake_layer(recipe USES kernels)
posebake_layer(expression USES base math)
posebake_layer(timeline USES expression)
posebake_layer(graph USES expression recipe)
posebake_layer(bake USES graph timeline LIBRARIES TBB::tbb)
# It only compares and copies floats, so the vectoriser can change no bit.
set_source_files_properties(bake/recorder.cpp PROPERTIES COMPILE_OPTIONS "-ftree-vectorize;-ftree-slp-vectorize")

posebake_layer(io USES bake
               LIBRARIES assimp::assimp EXPAT::EXPAT FastFloat::fast_float meshoptimizer::meshoptimizer
                         nlohmann_json::nlohmann_json TBB::tbb yaml-cpp::yaml-cpp ZLIB::ZLIB)
target_include_directories(posebake_io SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIR})

add_subdirectory(api)

posebake_layer(compare USES io LIBRARIES TBB::tbb)
posebake_layer(diagnose USES compare LIBRARIES TBB::tbb ZLIB::ZLIB posebake_report_page)
include(${PROJECT_SOURCE_DIR}/cmake/embed_templates.cmake)
posebake_embed_templates(posebake_diagnose)
posebake_layer(pipeline USES diagnose LIBRARIES TBB::tbb)
