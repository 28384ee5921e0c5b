kiln_library(stepping USES model ipc session instrument LIBRARIES fmt::fmt)
