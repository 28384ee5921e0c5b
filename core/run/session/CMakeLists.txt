kiln_library(session USES model files media display layout source lua binding ipc LIBRARIES fmt::fmt Qt6::Core)
add_dependencies(kiln_session kiln-worker kiln-analyzer kiln-decoder)
