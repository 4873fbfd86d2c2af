"""Which predictors, and how flexible: searches, penalty paths and honest comparison."""
