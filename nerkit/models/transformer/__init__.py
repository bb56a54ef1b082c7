"""Hugging Face models. They need torch and transformers."""
