kiln_library(user USES gui LIBRARIES Qt6::Test OPTIMISE -O0)
