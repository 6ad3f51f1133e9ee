posebake_layer(USES graph)
