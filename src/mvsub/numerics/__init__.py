"""Operators that the methods share: arrays in, arrays out."""
