foreach(folder audit check diff explain explore init inspect play report retarget trace)
  add_subdirectory(${folder})
endforeach()
