kiln_program(kiln-analyzer USES analysis ipc)
