import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up import SEEDS, quickly, table

from leafrule import learn
from leafrule.teaching.trace import trace_node, trace_tree
from leafrule.teaching.working import Narrator
from leafrule.writing.document import markdown, plain
from leafrule_engine.algorithms import TreeOptions, algorithm_for
from leafrule_engine.columns.training import TrainingSet
from leafrule_engine.splitters import SPLITTERS


@quickly(40)
@given(SEEDS, st.sampled_from(list(SPLITTERS)), st.sampled_from(["id3", "c45"]))
def test_the_sums_shown_come_to_the_learners_own_gains(seed, split, algorithm):
    examples = table(seed, gaps=0.15, weighted=seed % 2)
    training = TrainingSet.of(examples)
    settings = algorithm_for(algorithm, TreeOptions(split=split), training)
    trace, tree = trace_tree(training, settings)
    steps, decisions = trace.steps, trace.decisions
    assert tree.rules() == learn(examples, algorithm, split=split).rules()
    for step in steps:
        assert bool(step.winner) != bool(step.stop)
        for each in step.scored:
            if each.attribute.is_nominal or algorithm == "id3":
                known = 1 - each.lacking / sum(step.counts)
                assert each.gain == pytest.approx(
                    known * settings.splitter.criterion.gain(each.table), abs=1e-5
                )
    blocks = list(Narrator(examples.target.values, settings).tree(steps, decisions, tree))
    assert (
        plain(blocks).count("Winner: ")
        == markdown(blocks).count("Winner: ")
        == sum(bool(s.winner) for s in steps)
    )


@quickly(20)
@given(SEEDS)
def test_where_reaches_the_node_that_the_learner_reached(seed):
    training = TrainingSet.of(table(seed, gaps=0.15))
    id3 = algorithm_for("id3", TreeOptions(), training)
    for step in trace_tree(training, id3)[0].steps[:8]:
        found = trace_node(training, id3, list(map(str, step.path)))
        assert (found.winner, found.counts) == (step.winner, pytest.approx(step.counts))


def test_a_tie_is_named(ok, sample):
    assert "Hungry, with the highest gain. It ties with Price," in ok(
        "gain", sample("restaurant"), "--where", "Patrons=Full"
    )


def test_steps_give_all_three_stopping_cases(ok, write):
    text = ok("gain", write("a,b,y\np,r,n\np,s,m\np,s,n\nq,t,m\nq,r,m\nq,s,m\nq,r,m\n"), "--steps")
    assert all(
        why in text for why in ("have one class", "no attribute is left", "no examples reach it")
    )


def test_c45s_steps_show_each_pruning_decision(ok, sample):
    pruning = json.loads(ok("gain", sample("iris"), "--steps", "--algorithm", "c45", "--json"))[
        "pruning"
    ]
    assert [each["stage"] for each in pruning] == ["collapsing"] * 2 + ["pruning"] * 4


def test_markdown_keeps_names_as_text(ok, write):
    assert r"| \<b>\|\* |" in ok("gain", write('a,y\n"<b>|*",n\nq,m\n'), "--markdown")


@pytest.mark.parametrize("test", ["Patrons=Ful", "Patron=Full", "Patrons>2", "Patrons"])
def test_a_bad_where_gets_a_hint(refused, sample, test):
    assert any(
        hint in refused("gain", sample("restaurant"), "--where", test)
        for hint in ("did you mean", "VALUE")
    )
