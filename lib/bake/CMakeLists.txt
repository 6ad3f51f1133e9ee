posebake_layer(USES run LIBRARIES TBB::tbb)
# It only compares and copies floats, so the vectoriser can change no bit.
if(NOT MSVC)
  set_source_files_properties(recorder.cpp PROPERTIES COMPILE_OPTIONS "-ftree-vectorize;-ftree-slp-vectorize")
endif()
