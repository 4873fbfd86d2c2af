"""Results that someone else can check: the report, and scripts that repeat an analysis."""
