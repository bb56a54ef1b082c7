"""Named-entity recognition that trains in minutes and tags fast on a CPU."""

__version__ = "0.1.0"
