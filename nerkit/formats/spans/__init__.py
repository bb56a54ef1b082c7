"""Text with entities given by offsets: what all such formats share, and those that are not JSON."""
