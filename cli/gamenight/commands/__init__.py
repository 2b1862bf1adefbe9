"""One module a command. Each defers its heavy imports, so that `--help` stays quick."""
