# A project of its own, which uses an installed posebake:
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
#   build/list_events ../locomotion.yaml ../locomotion.timeline.yaml locomotion.glb
cmake_minimum_required(VERSION 3.16)
project(list_events LANGUAGES CXX)

find_package(posebake 1.0 REQUIRED)

add_executable(list_events list_events.cpp)
target_link_libraries(list_events PRIVATE posebake::posebake)
