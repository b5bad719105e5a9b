"""A position at a real table, from what one player knows: their own hand, and the moves so far."""

from trickfold.position.known import BadPosition
from trickfold.position.parser import view_from

__all__ = ["BadPosition", "view_from"]
