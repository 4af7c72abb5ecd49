"""Figures that go into a paper as they are."""
