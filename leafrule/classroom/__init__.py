"""What a course does with trees: the working, comparisons, overfitting and bias."""
