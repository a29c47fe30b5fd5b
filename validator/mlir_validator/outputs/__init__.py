"""Reports for people and for CI systems. Users' text stays text in each."""
