# Like analysis, this waits for Clang's library and is slow to optimise.
kiln_library(assembly USES model analysis LIBRARIES fmt::fmt OPTIMISE -O0)
target_compile_options(kiln_assembly PRIVATE -Wno-nonnull)
