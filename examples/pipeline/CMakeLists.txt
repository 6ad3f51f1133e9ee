# cmake -S . -B build && cmake --build build
cmake_minimum_required(VERSION 3.20)
project(bakes LANGUAGES CXX)

find_package(posebake 1.0 REQUIRED)

posebake_add_bake(locomotion GRAPH ../locomotion.yaml TIMELINE ../locomotion.timeline.yaml OUTPUT baked/locomotion.glb)
posebake_add_bake(aim GRAPH ../aim.yaml TIMELINE ../aim.timeline.yaml OUTPUT baked/aim.glb OPTIONS --fps 60)

enable_testing()
add_test(NAME goldens COMMAND posebake::program verify ${CMAKE_CURRENT_SOURCE_DIR}/bakes.yaml --keep failed)
