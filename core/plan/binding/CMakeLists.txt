kiln_library(binding USES model expression inference solving source lua LIBRARIES fmt::fmt OPTIMISE -O2)
