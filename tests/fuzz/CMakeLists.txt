kiln_test(fuzz USES source binding preset media ipc)
