posebake_layer(USES platform LIBRARIES FastFloat::fast_float yaml-cpp::yaml-cpp)
target_link_libraries(posebake_text PUBLIC pugixml::pugixml)
target_include_directories(posebake_text SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIR} ${UTF8CPP_INCLUDE_DIR})
