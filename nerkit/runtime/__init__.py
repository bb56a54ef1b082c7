"""The tagger: text of any length and amount through a model. Nothing here imports torch."""
