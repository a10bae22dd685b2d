"""LTI Advantage: launches, registration, deep linking, scores and rosters."""
