"""The network in torch, for training. Tagging runs its export and never imports this package."""
