foreach(folder scene fbx gltf assimp bvh csv crowd)
  add_subdirectory(${folder})
endforeach()
posebake_layer(USES formats/bvh formats/crowd formats/csv formats/fbx formats/gltf)
