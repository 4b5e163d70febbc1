"""Shows a run to a person: in the terminal, as a page, as a GIF."""
