"""HTML galleries and pages."""
