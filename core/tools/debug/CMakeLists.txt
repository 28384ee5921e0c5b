kiln_library(debug USES model files layout source binding ipc session instrument guarded measure LIBRARIES fmt::fmt)
