posebake_layer(base LIBRARIES FastFloat::fast_float)
target_compile_definitions(posebake_base PUBLIC POSEBAKE_VERSION="${PROJECT_VERSION}")
posebake_layer(math)
posebake_layer(rig USES base math)

posebake_layer(io USES rig
               LIBRARIES assimp::assimp FastFloat::fast_float meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json
                         TBB::tbb TinyGLTF::TinyGLTF yaml-cpp::yaml-cpp ZLIB::ZLIB)
