kiln_test(lua USES lua)
