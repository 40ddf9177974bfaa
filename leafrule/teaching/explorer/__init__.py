"""The page of `leafrule explore`. Python works out every figure, and `static/` only draws."""
