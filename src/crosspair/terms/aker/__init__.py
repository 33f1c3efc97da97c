"""The method of Aker, Paramita and Gaizauskas (2013), as adapted by Repar, Martinc and Pollak (2020)."""
