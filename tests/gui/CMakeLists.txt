kiln_test(gui USES user)
add_dependencies(test_gui kiln)
