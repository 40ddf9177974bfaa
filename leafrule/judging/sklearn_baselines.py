"""Naive Bayes and nearest neighbours from scikit-learn, fitted to mixed tables with gaps."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier

from leafrule_engine.columns.training import TrainingSet
from leafrule_engine.data.attribute import MISSING, Attribute
from leafrule_engine.runtime.buffers import Codes, view

NEIGHBOURS = 3
_MOST_DENSE_COLUMNS = 2_000


def _parts(training: TrainingSet) -> tuple[Any, Any, Any]:
    """Every row's class and training weight, and which rows are held out."""
    labels, weights = np.asarray(training.examples.labels), np.asarray(training.sample().weights)
    return labels, np.where(labels == MISSING, 0, weights), weights == 0


def _answers(held_out: Any, predicted: Any) -> Codes:
    answers = np.zeros(len(held_out), np.uint16)
    answers[held_out] = predicted
    return view(answers)


def naive_bayes(training: TrainingSet) -> Codes:
    """One small model for each column, so that a missing value is simply left out."""
    examples, (labels, weights, held_out) = training.examples, _parts(training)
    priors = np.bincount(labels[weights > 0], weights[weights > 0], len(examples.target.values))
    scores = np.tile(np.log(priors + 1), (held_out.sum(), 1))
    for attribute, column in zip(examples.attributes, examples.columns, strict=True):
        values = np.asarray(column)
        known = values != MISSING if attribute.is_nominal else np.isfinite(values)
        fit, asked = known & (weights > 0), known & held_out
        if asked.any() and (model := _column_model(attribute, values[fit], labels[fit])):
            model.fit(values[fit, None], labels[fit], weights[fit])
            found = model.predict_joint_log_proba(values[asked, None])
            # A class that never has this value recorded is treated as an average one.
            likelihoods = np.repeat(found.mean(axis=1, keepdims=True), len(priors), axis=1)
            likelihoods[:, model.classes_] = found
            scores[known[held_out]] += likelihoods
    return _answers(held_out, np.where(priors > 0, scores, -np.inf).argmax(axis=1))


def _column_model(attribute: Attribute, values: Any, labels: Any) -> Any:
    """It has even priors, so that its joint probabilities rank the classes as likelihoods do."""
    different = np.unique(values)
    if len(different) < 2:
        return None
    if attribute.is_nominal:
        return CategoricalNB(fit_prior=False, min_categories=len(attribute.values))
    classes = len(np.unique(labels))
    least_deviation = np.ptp(different) / (len(different) - 1) / 6  # As in Weka.
    smoothing = least_deviation**2 / values.var()
    return GaussianNB(priors=np.full(classes, 1 / classes), var_smoothing=smoothing)


def nearest_neighbours(training: TrainingSet) -> Codes:
    """Numbers are scaled from 0 to 1, and two different nominal values are 1 apart."""
    examples, (labels, weights, held_out) = training.examples, _parts(training)
    fit, blocks = weights > 0, [sparse.csr_matrix((len(examples), 1))]
    for attribute, column in zip(examples.attributes, examples.columns, strict=True):
        values = np.asarray(column)
        if attribute.is_nominal:
            rows = np.flatnonzero(values != MISSING)
            cells = (np.full(len(rows), 0.5**0.5), (rows, values[rows]))
            blocks.append(sparse.csr_matrix(cells, (len(values), len(attribute.values))))
        elif len(seen := values[fit & np.isfinite(values)]) and np.ptp(seen):
            filled = np.where(np.isfinite(values), values, seen.mean())
            blocks.append(sparse.csr_matrix((filled[:, None] - seen.min()) / np.ptp(seen)))
    points = sparse.hstack(blocks, format="csr")
    points = points.toarray() if points.shape[1] <= _MOST_DENSE_COLUMNS else points
    model = KNeighborsClassifier(min(NEIGHBOURS, fit.sum()), algorithm="brute")
    return _answers(held_out, model.fit(points[fit], labels[fit]).predict(points[held_out]))
