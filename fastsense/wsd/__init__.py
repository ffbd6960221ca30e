"""The disambiguators."""
