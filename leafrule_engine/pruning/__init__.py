"""Cutting a grown tree back."""

from leafrule_engine import compiled_folders

__path__[:0] = compiled_folders(__name__)

KEPT, MADE_LEAF, RAISED = range(3)
PRUNING_SLACK = 0.1  # C4.5's simpler tree wins unless its estimate is worse by more than this.
STEPS, STEPS_PER_HALVING = 200, 6  # The prices of a leaf that CART tries, down to a ten-billionth.
