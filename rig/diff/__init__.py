"""Finds input on which two builds of one firmware show different things."""
