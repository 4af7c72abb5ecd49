"""Readers of CSV and TSV files: one table, or a table per view."""
