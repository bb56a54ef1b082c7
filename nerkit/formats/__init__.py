"""Files in and out. Every reader gives documents whose entities are spans."""
