"""Fields that a user taught by example: where the value stood, and reading the like place on other pages."""
