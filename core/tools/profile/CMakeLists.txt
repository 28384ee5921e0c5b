kiln_library(profile USES model ipc session instrument measure LIBRARIES fmt::fmt OPTIMISE -O2)
