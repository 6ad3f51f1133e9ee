posebake_layer(USES commands/explain commands/report LIBRARIES PkgConfig::httplib)
