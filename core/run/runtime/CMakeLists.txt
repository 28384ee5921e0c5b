kiln_library(runtime USES model expression layout display ipc script LIBRARIES OpenCL::Hpp fmt::fmt OPTIMISE -O2)
