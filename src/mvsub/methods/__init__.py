"""The methods, as scikit-learn estimators: one module each."""

NEEDS_TORCH = (
    'needs PyTorch, which is not installed. In your clone of mvsub, run: pip install ".[deep]"'
)
