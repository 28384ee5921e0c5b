kiln_program(kiln-analyzer USES analysis cuda ipc)
