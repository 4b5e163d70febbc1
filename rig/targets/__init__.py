"""Things that can be reset, stepped and looked at: one back end per module."""
