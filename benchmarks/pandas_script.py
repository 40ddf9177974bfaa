"""What an analyst would write: from a CSV file to a printed tree, with pandas and scikit-learn."""

import sys

import pandas as pd
from sklearn.tree import DecisionTreeClassifier, export_text

frame = pd.read_csv(sys.argv[1])
labels = frame.pop(frame.columns[-1])
frame = pd.get_dummies(frame)
model = DecisionTreeClassifier(criterion="entropy").fit(frame, labels)
print(export_text(model, feature_names=list(frame.columns)))
