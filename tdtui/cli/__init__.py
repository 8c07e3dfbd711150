"""The `tdtui` command: a module for each of its subcommands."""
