# Like analysis, this waits for Clang's library and is slow to optimise.
kiln_library(tracing USES model source analysis guard LIBRARIES fmt::fmt OPTIMISE -O0)
target_compile_options(kiln_tracing PRIVATE -Wno-nonnull)
