"""What else the data might have been: new samples, their fits, and a race between estimators."""
