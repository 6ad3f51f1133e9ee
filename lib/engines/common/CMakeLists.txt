posebake_layer(USES formats/scene graph)
