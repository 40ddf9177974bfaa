import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from made_up import SEEDS, amounts, quickly, table

from leafrule import learn
from leafrule.teaching.sums import impurity_of, remainder_of
from leafrule.teaching.trace import trace_node, trace_tree
from leafrule.teaching.working import Narrator
from leafrule.writing.document import markdown, plain
from leafrule_engine.algorithms import TreeOptions, algorithm_for
from leafrule_engine.columns.training import TrainingSet
from leafrule_engine.splitters import SPLITTERS


@quickly(40)
@given(SEEDS, st.sampled_from(list(SPLITTERS)), st.sampled_from(["id3", "c45"]))
def test_the_sums_shown_come_to_the_learners_own_gains(seed, split, algorithm):
    examples = table(seed, missing=0.15, weighted=seed % 2)
    training = TrainingSet.of(examples)
    settings = algorithm_for(algorithm, TreeOptions(split=split), training)
    trace, tree = trace_tree(training, settings)
    steps = trace.steps
    assert tree.rules() == learn(examples, algorithm, split=split).rules()
    for step in steps:
        assert bool(step.winner) != bool(step.stop)
        for each in step.scored:
            if each.attribute.is_nominal or algorithm == "id3":
                known = 1 - each.lacking / sum(step.counts)
                assert each.gain == pytest.approx(
                    known * settings.splitter.criterion.gain(each.table), abs=1e-5
                )
    blocks = list(Narrator(examples.target.values, settings).tree(trace, tree))
    assert (
        plain(blocks).count("Winner: ")
        == markdown(blocks).count("Winner: ")
        == sum(bool(s.winner) for s in steps)
    )


@quickly(20)
@given(SEEDS, st.sampled_from([table, amounts]))
def test_carts_sums_come_to_its_gains_and_its_winner_leads_the_ranking(seed, make):
    training = TrainingSet.of(make(seed, missing=0.15, weighted=seed % 2))
    cart = algorithm_for("cart", TreeOptions(), training)
    criterion, (trace, tree) = cart.splitter.criterion, trace_tree(training, cart)
    for step in trace.steps:
        for each in step.scored:
            gain = impurity_of(criterion, step.counts) - remainder_of(criterion, each.table)
            assert each.gain == pytest.approx(gain, abs=1e-5)
        allowed = [each.attribute.name for each in step.scored if each.is_allowed]
        assert step.winner in (*allowed[:1], None)
    text = plain(Narrator(training.examples.target.values, cart).tree(trace, tree))
    assert ("The tree's size" in text) == (len(trace.steps) > 1)


@quickly(45)
@given(SEEDS, st.sampled_from([("id3", table), ("cart", table), ("cart", amounts)]))
@example(970, ("id3", table))  # An empty branch comes before the chosen one.
def test_where_reaches_the_node_that_the_learner_reached(seed, case):
    training = TrainingSet.of(case[1](seed, missing=0.15 * (seed % 2)))
    algorithm = algorithm_for(case[0], TreeOptions(), training)
    for step in trace_tree(training, algorithm)[0].steps[:8]:
        found = trace_node(training, algorithm, [each.in_full() for each in step.path])
        assert (found.winner, found.counts) == (step.winner, pytest.approx(step.counts))


def test_a_numbers_working_has_means_and_variances(ok, write):
    data = write("x,y\na,0.001\na,0.003\nb,0.011\nb,0.013\n")
    assert "gain = 2.6e-05 - 1e-06 = 2.5e-05" in ok("gain", data)
    leaf = json.loads(ok("gain", data, "--where", "x=b", "--json"))["leaf"]
    assert leaf["value"] == pytest.approx(0.012)


def test_a_long_working_stops_says_how_to_go_on_and_still_sizes_the_tree(ok, sample):
    cart = ("gain", sample("homes"), "--algorithm", "cart", "--steps", "--json")
    whole, first = json.loads(ok(*cart)), json.loads(ok(*cart, "--nodes", 3))
    assert (first["nodes"], first["size"]) == (whole["nodes"][:3], whole["size"])
    below = json.loads(ok(*cart, "--where", *first["next"]))["nodes"]
    assert below == [each for each in whole["nodes"] if each["where"][:3] == first["next"]]
    assert whole["next"] is None


def test_luck_is_deducted_from_a_group_and_an_order_gets_a_cut(ok, sample):
    cart = ("gain", sample("loans"), "--algorithm", "cart")
    assert "Winner: grade, with the highest gain beyond luck." in ok(*cart)
    ordered = ok(*cart, "--ordered", "grade=A,B,C,D,E", "--where", "grade<=C", "--json")
    grouped = ok(*cart, "--where", "grade in {A,B, C}", "--json")
    assert json.loads(ordered)["counts"] == json.loads(grouped)["counts"]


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
