"""From a resolved config to stored records."""
