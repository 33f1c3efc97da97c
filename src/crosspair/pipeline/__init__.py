"""The whole job: from two collections to a translation memory and a glossary."""
