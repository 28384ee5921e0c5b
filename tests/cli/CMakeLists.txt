kiln_test(cli USES media)
add_dependencies(test_cli kiln-cli)
