"""How good and how fair a model is: folds, metrics, baselines, comparisons, curves and audits."""
