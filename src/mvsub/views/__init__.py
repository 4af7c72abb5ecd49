"""Paired views and what a fit saw of them: ids are aligned and cells checked here alone."""
