"""Methods, their fitted pipelines, and the index that searches with them."""
