"""Visit orders, groupings and races, for every engine that meets them."""
