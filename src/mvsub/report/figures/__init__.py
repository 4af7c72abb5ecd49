"""Figures for papers, as PNG and PDF."""
