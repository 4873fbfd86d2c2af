"""Why least squares works: the mathematics behind each result of a first course."""
