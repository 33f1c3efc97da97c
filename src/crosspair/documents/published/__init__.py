"""The published methods of document alignment. Each gives every source its best targets, with no threshold."""
