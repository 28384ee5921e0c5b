kiln_library(preset USES model files source LIBRARIES Qt6::Core tomlplusplus::tomlplusplus)
