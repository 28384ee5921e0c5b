# These share one worker, and its built programs, for each driver.
kiln_test(gallery SHARED_PROCESS USES model preset session)
foreach(driver pocl rusticl)
  add_test(NAME gallery.${driver} COMMAND test_gallery --gtest_filter=*/${driver})
  set_tests_properties(gallery.${driver} PROPERTIES TIMEOUT 900)
endforeach()
kiln_python_test(gallery.course course_claims.py)
kiln_python_test(gallery.nodes nodes_claims.py)
