kiln_library(session USES model files media layout source binding ipc LIBRARIES fmt::fmt)
add_dependencies(kiln_session kiln-worker kiln-analyzer)
