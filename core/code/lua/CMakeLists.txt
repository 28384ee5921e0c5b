kiln_library(lua USES model files source LIBRARIES PkgConfig::LUA)
