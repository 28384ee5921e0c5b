# The layer links this too, so it may use nothing but the standard library and headers.
kiln_library(journal LIBRARIES nlohmann_json::nlohmann_json)
