"""Stages that search by local features. docs/instance-search.md describes them."""
