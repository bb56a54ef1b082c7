"""Results for people to read, in the terminal and on a page."""
