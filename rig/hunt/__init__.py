"""Searches for input on which a game fails, and cuts that input down."""
