"""What a test must satisfy to be a candidate, and when a node may not be divided."""

from attrs import frozen

AVERAGE_SLACK = 0.001  # C4.5 lets a gain fall this far short of the average.


@frozen(kw_only=True)
class Limits:
    """With the defaults, this is the textbook's ID3."""

    min_leaf: float = 0.0  # The weight that two of a test's branches must have.
    max_depth: int | None = None
    weights_are_repeats: bool = False  # A weight of 3 is three rows, as in scikit-learn; not one.

    # C4.5's.
    needs_gain: bool = False  # A test that gains nothing is no candidate.
    widens_sides: bool = False  # At a large node, a cut needs more than `min_leaf` on each side.
    keeps_distance: bool = False  # Numbers that are very close are not cut between.
    charges_for_cuts: bool = False  # Picking one cut out of n costs log2(n) bits of entropy.
    many_values: float = float("inf")  # This many values for each row make a gain suspect.
    follows_fragments: bool = False  # Divide a node that only parts of rows make mixed.

    # CART's.
    two_way: bool = False  # Values go in two groups, and a missing one takes a single branch.
    least_error_share: float = 0.0  # Of the root's errors. A node with no more stays a leaf.
