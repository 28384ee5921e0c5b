kiln_library(wiring USES model expression binding LIBRARIES fmt::fmt)
