"""Reference models of the three games. Pure and deterministic: no I/O, and no import from the rig."""
