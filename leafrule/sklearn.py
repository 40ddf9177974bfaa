"""leafrule's learners as scikit-learn estimators."""

from leafrule.extras import require

require("sklearn", "sklearn", "leafrule.sklearn")  # Before the imports that need it.
# ruff: noqa: E402

from leafrule.estimators.classifier import TreeClassifier
from leafrule.estimators.regressor import TreeRegressor

__all__ = ["TreeClassifier", "TreeRegressor"]
