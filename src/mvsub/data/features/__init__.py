"""Features of images, as paired views."""
