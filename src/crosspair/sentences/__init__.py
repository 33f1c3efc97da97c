"""Sentence alignment: many to many, in order, in linear time."""
