"""One module or package per dialect, named after it. The registry imports each on first use."""
