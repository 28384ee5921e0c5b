kiln_library(debug USES model files source binding ipc session LIBRARIES fmt::fmt)
