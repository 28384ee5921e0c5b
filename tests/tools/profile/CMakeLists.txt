kiln_test(profile USES profile stepping preset)
add_dependencies(test_profile kiln-worker kiln-analyzer)
