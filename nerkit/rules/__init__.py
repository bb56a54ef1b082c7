"""Entities found by phrase lists, regular expressions and the built-in number rules."""
