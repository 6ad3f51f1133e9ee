foreach(folder audit check diff explain explore init inspect report retarget trace)
  add_subdirectory(${folder})
endforeach()
