if(WIN32)
  posebake_layer(USES base LIBRARIES ws2_32 WITHOUT posix)
else()
  posebake_layer(USES base WITHOUT windows)
endif()

# windows/thread_locals.cpp and windows/narrow_paths.cpp mend GCC's runtime, whatever the order of the libraries.
if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  target_link_options(posebake_platform INTERFACE LINKER:--undefined=__cxa_thread_atexit)
  if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12.3)
    set(widen _ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_)
    target_link_options(posebake_platform INTERFACE LINKER:--wrap=${widen},--undefined=__wrap_${widen})
  endif()
endif()
