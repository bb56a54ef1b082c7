"""From tokens to the numbers that the network reads. Training and tagging share all of it."""
