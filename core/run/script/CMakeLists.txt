kiln_library(script USES model lua LIBRARIES fmt::fmt OPTIMISE -O2)
