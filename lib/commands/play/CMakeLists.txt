posebake_layer(USES commands/explain commands/explore commands/report LIBRARIES PkgConfig::httplib)
