kiln_program(kiln-worker USES runtime)
