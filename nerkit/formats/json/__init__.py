"""A document to a record: JSONL, and the exports of labelling tools."""
