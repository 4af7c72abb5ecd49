"""`auto_recognize`: the estimator, and a module for each of its steps."""

from mvsub.methods.recognition.auto.recognizer import AutoRecognizer

__all__ = ["AutoRecognizer"]
