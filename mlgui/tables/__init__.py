"""Reads tables of data in every format, and works out which columns to use."""
