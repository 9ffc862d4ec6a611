"""The method: `driver` has a strategy, such as `rows`, teach a subject, and then validates the result."""
