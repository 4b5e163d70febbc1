"""Searches a firmware's inputs by what it does. docs/search.md explains how; start at `run_search` in parallel.py."""
