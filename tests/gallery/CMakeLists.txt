# Not kiln_test, which starts a process for each test: these share one worker, and its built programs, for each driver.
add_executable(test_gallery)
kiln_configure(test_gallery OPTIMISE -O0 USES model preset session LIBRARIES GTest::gmock GTest::gtest_main)
add_dependencies(test_gallery kiln-worker kiln-analyzer)
foreach(driver pocl rusticl)
  add_test(NAME gallery.${driver} COMMAND test_gallery --gtest_filter=*/${driver})
  set_tests_properties(gallery.${driver} PROPERTIES TIMEOUT 900)
endforeach()
