kiln_library(course USES model preset source session measure LIBRARIES fmt::fmt)
