"""A token to a row: CoNLL, CoNLL-U, CSV and TSV."""
