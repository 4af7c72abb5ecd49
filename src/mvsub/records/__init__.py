"""The record of one repeat: its format, its identity and its store."""
