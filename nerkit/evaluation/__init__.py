"""Compare predictions with gold: scores, mistakes, and how far the figures can be trusted."""
