kiln_test(course USES course)
