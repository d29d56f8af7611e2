"""Survival of groups of rows: Kaplan–Meier curves, the log-rank test and hazard ratios."""
