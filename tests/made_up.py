"""Seeded tables for the tests."""

import random

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from leafrule import DecisionTree, Example, ExampleSet
from leafrule_engine.algorithms import TreeOptions, algorithm_for
from leafrule_engine.columns.training import TrainingSet

# Hypothesis mixes in the constants from 100 up of whatever modules are loaded, which varies by run.
SEEDS = st.builds(lambda high, low: 100 * high + low, st.integers(0, 99), st.integers(0, 99))


def quickly(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


def records(seed, rows=None, missing=0.0, weighted=False, noise=0.2, names=None, texts="abcdefg"):
    """Nominal, few-valued and continuous columns. The class depends on the first three."""
    dice = random.Random(seed)
    rows, classes = rows or dice.randint(1, 60), dice.randint(2, 4)
    names = names or [f"x{place}" for place in range(dice.randint(1, 6))]
    kinds = [dice.choice(["text", "text", "few", "many"]) for _ in names]
    sizes = [dice.randint(2, min(5, len(texts))) for _ in names]
    made = []
    for _ in range(rows):
        values, score = {}, 0
        for place, (name, kind, size) in enumerate(zip(names, kinds, sizes, strict=True)):
            draw = dice.random()
            level = int(draw * size)
            value = {"text": texts[level], "few": level, "many": round(draw * 50 - 20, 3)}[kind]
            values[name] = None if dice.random() < missing else value
            score += level * (place < 3)
        label = dice.randrange(classes) if dice.random() < noise else score // 2 % classes
        weight = dice.choice([0.5, 1.0, 1.0, 2.0, 3.25]) if weighted else 1.0
        made.append(Example(values, "class", texts[label % len(texts)], weight))
    return made


def table(seed, **options):
    return ExampleSet.from_examples(records(seed, **options))


def amounts(seed, **options):
    """The same columns, with a number as the target."""
    dice, made = random.Random(seed), records(seed, **options)
    return ExampleSet.from_examples(
        [Example(x.values, "y", ord(x.label[0]) % 4 - 2 + dice.random(), x.weight) for x in made]
    )


def events_of(examples, kind, algorithm, choices=None, **options):
    training, events = TrainingSet.of(examples), []
    settings = algorithm_for(algorithm, TreeOptions(**options), training)
    DecisionTree.grow(training, settings, events.append, choices)
    return [event for event in events if isinstance(event, kind)]


def staircase(levels):
    """Its ID3 tree is a chain: the classes alternate along one number."""
    return ExampleSet.from_examples(
        [Example({"x": n}, "y", "ab"[n % 2]) for n in range(levels + 1)]
    )


def arff(examples):
    def declaration(attribute):
        kind = "{" + ",".join(attribute.values) + "}" if attribute.is_nominal else "numeric"
        return f"@attribute {attribute.name} {kind}"

    def row(example):
        cells = [
            "?" if value is None else str(value)
            for value in (*example.values.values(), example.label)
        ]
        return ",".join(cells) + (f",{{{example.weight}}}" if example.weight != 1 else "")

    head = map(declaration, (*examples.attributes, examples.target))
    return "\n".join(["@relation made_up", *head, "@data", *map(row, examples)]) + "\n"
