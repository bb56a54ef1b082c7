"""The one CRF that every model decodes with, in NumPy."""
