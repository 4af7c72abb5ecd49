"""Methods that cluster paired views."""
