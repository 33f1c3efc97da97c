"""One-to-one choice among scored candidates, and calibration."""
