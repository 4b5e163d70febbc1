collect_ignore = ["version1"]  # data for test_version1.py
