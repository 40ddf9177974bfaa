"""The engine under `DecisionTree`: criteria, splitters, pruning, the flat tree and the kernels."""
