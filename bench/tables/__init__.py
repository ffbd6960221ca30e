"""The accuracy tables of the two papers. Run `python -m bench.tables OUT`."""
