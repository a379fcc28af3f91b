"""The searches, in the order that the page offers them."""

from models.searches.base import AllTerms

AnySearch = AllTerms
