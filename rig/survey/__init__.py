"""What `rig init` does: it finds a project's firmware, runs it to learn its wiring, and plans a first test.

survey.py has the steps in order. Each of the other files is one step, or one way of looking.
"""
