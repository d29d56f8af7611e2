"""The compiled loops behind `space`: distance formulas, a k-d tree and its searches."""
