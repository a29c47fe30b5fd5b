"""Deciding a function of one small float by trying every input."""
