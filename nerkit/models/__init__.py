"""The kinds of model, and those that come with nerkit."""
