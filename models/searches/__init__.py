"""The searches, in the order that the page offers them."""

from models.searches.base import AllTerms
from models.searches.descent import Descent
from models.searches.selection import Backward, BestSubset, Forward

AnySearch = AllTerms | Forward | Backward | BestSubset | Descent
