"""ID3, C4.5 and CART. `leafrule_engine.algorithms` lists the parts of each."""

from leafrule.models.tree.model import DecisionTree

learn = DecisionTree.learn
