"""The Judge panel: a classifier's curves and counts, and any model's cross-validation."""
