"""Paired views made from images."""
