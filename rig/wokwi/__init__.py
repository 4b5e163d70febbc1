"""Reads Wokwi's diagrams, scenarios and screenshots. The formats are those of wokwi-cli's source."""
