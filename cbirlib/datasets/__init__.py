"""Collections of photos, with their labels and ground truth."""
