"""The `nerkit` command. Each subcommand has a file, and imports what is heavy only when it runs."""
