kiln_library(instrument USES model ipc source session LIBRARIES fmt::fmt)
