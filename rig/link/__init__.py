"""The host end of the serial protocol in docs/protocol.md."""
