"""The scikit-learn estimators, which users import from `leafrule.sklearn`."""
