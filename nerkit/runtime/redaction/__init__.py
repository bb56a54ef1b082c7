"""Hiding names and contacts: what to hide, its other mentions, and the placeholder for each."""
