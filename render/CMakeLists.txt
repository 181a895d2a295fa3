nanscope_layer(nanscope_render . PUBLIC nanscope_core nanscope_device PRIVATE PkgConfig::epoxy)
