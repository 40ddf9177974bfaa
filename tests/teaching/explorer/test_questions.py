"""What the page is told equals what the command line prints."""

import json
import re
from pathlib import Path
from random import Random

import pytest

from example_class import LeafruleError
from leafrule.models.saving import load
from leafrule.teaching.explorer.page import as_json
from leafrule.teaching.sums import four
from leafrule.wording import counted, percent

LEARNERS = [
    ("restaurant", ["--algorithm", "id3"]),
    ("iris", ["--algorithm", "c45"]),
    ("iris", ["--algorithm", "cart"]),
    ("iris", ["--algorithm", "cart", "--target", "petalwidth", "--max-leaves", "5"]),
    ("iris", ["--algorithm", "c45", "--max-depth", "2", "--cost", "Iris-virginica=20"]),
    ("credit", ["--algorithm", "id3", "--split", "random"]),
]


def noisy_table(seed, rows=120, missing=0.1):
    dice = Random(seed)

    def line():
        cells = [dice.randrange(9), dice.randrange(30), dice.choice("abc"), dice.choice("xy")]
        label = "yes" if dice.random() < 0.15 + 0.08 * cells[0] else "no"
        return ",".join([*("" if dice.random() < missing else str(x) for x in cells), label])

    return "\n".join(["p,q,r,s,t", *(line() for _ in range(rows))])


def replayed(lesson):
    """The leaves that the steps leave, as the page would show them."""
    nodes, children = [dict(each) for each in lesson["nodes"]], {}
    for step in lesson["steps"]:
        if step["kind"] == "divide":
            children[step["node"]] = nodes[step["node"]]["children"]
        elif step["kind"] == "cut":
            del children[step["node"]]
        elif step["kind"] == "raise":
            children[step["node"]] = children[step["heir"]]
            for node, look in step["looks"].items():
                nodes[node] |= look

    def leaves(node):
        below = [leaf for child in children.get(node, ()) for leaf in leaves(child)]
        return below or [(nodes[node]["label"], nodes[node]["rows"])]

    return leaves(0)


def leaves_of(path):
    return [(rule.label, counted(rule.rows, "row")) for rule in load(path).rules()]


@pytest.mark.parametrize(("name", "options"), LEARNERS)
def test_the_steps_end_at_the_tree_that_learn_saves(explorer, ok, sample, name, options):
    own = explorer(table := sample(name), *options)
    ok("learn", table, *options, "--save", "m.json")
    assert replayed(own.answer("lesson")) == leaves_of("m.json")
    assert own.answer("model")["text"] == Path("m.json").read_text()


@pytest.mark.parametrize("missing", [0, 0.1])
def test_a_raised_branch_shows_the_rows_that_it_gains(explorer, ok, write, missing):
    raisings = 0
    for seed in range(8):
        table = write(noisy_table(seed, missing=missing))
        lesson = explorer(table, "--algorithm", "c45").answer("lesson")
        ok("learn", table, "--save", "m.json")
        assert replayed(lesson) == leaves_of("m.json")
        raisings += sum(step["kind"] == "raise" for step in lesson["steps"])
    assert raisings


@pytest.mark.parametrize(("name", "options"), LEARNERS)
def test_each_nodes_working_is_that_of_gain(explorer, ok, sample, name, options):
    own = explorer(table := sample(name), *options)
    printed = " ".join(ok("gain", table, *options, "--steps").split())
    for node in range(len(own.answer("lesson")["nodes"])):
        working = own.answer(f"node/{node}")
        section = re.search(rf"{re.escape(working['place'])} -+ (.*?)(?= ---|$)", printed)[1]
        assert section.startswith(working["opening"][0])
        assert working["verdict"] in section
        for option in working["options"] if "Ranking" in section else ():
            if option["hasTest"]:
                counts, sums = option["blocks"]
                assert " ".join([option["name"], *option["figures"]]) in section
                assert " ".join([*counts["rows"][-1], *sums["lines"]]) in section


def test_the_restaurants_rows_go_down_the_textbooks_tree(explorer, sample):
    own = explorer(sample("restaurant"))
    assert [row for row, child in own.answer("lesson")["turns"][0].items() if child == 1] == [
        0,
        2,
        5,
        7,
    ]
    assert [row[1] for row in own.answer("node/1")["examples"]["rows"]] == [1, 3, 6, 8]
    assert own.answer("row/4")["rule"] == (
        "LEAF #4; PARENT ATTRIBUTE: FriSat; IF <Patrons == Full> AND <Hungry == Yes> AND "
        "<Type == Thai> AND <FriSat == Yes> THEN <WillWait == Yes>"
    )


@pytest.mark.parametrize("options", [[], ["--algorithm", "cart"], ["--target", "sepallength"]])
def test_the_gain_at_each_cut_is_that_of_its_two_sides(explorer, sample, options):
    own = explorer(sample("iris"), *options)
    examples, criterion = own.subject.examples, own.subject.algorithm.splitter.criterion

    def figures(labels):
        if examples.target.is_nominal:
            return [labels.count(label) for label in range(3)]
        return len(labels), sum(labels), sum(label * label for label in labels)

    cuts, pairs = (
        own.answer("cuts/0/2")["cuts"],
        list(zip(examples.columns[2], examples.labels, strict=True)),
    )
    assert len(cuts) > 15
    for cut in cuts:
        sides = [[y for x, y in pairs if (x > float(cut["threshold"])) == side] for side in (0, 1)]
        gain = criterion.gain(list(map(figures, sides)))
        assert float(cut["text"].split()[-1]) == pytest.approx(gain, abs=6e-5)


def test_the_held_out_accuracy_is_that_of_evaluate(explorer, ok, sample):
    own = explorer(table := sample("iris"), "--algorithm", "c45")
    assert [row[1] for row in own.answer("scores")["rows"][1:]] == ["5", "98.0%", "96.0%"]
    assert json.loads(ok("evaluate", table, "--json"))["accuracy"] == pytest.approx(0.96)


def test_a_numbers_held_out_error_is_that_of_evaluate(explorer, ok, sample):
    arguments = sample("iris"), "--target", "petalwidth", "--folds", "3"
    name, shown, _ = explorer(*arguments).answer("scores")["rows"][-1]
    printed = json.loads(ok("evaluate", *arguments, "--json"))
    assert (name, float(shown)) == ("held-out RMSE", pytest.approx(printed["rmse"], abs=1e-4))


def test_the_sizes_run_from_one_leaf_to_the_whole_tree(explorer, ok, write):
    sizes = explorer(table := write(noisy_table(1)), "--folds", "3").answer("sizes")["sizes"]
    for size, options in ((sizes[0], ["--max-depth", 0]), (sizes[-1], [])):
        found = ok("evaluate", table, "--algorithm", "id3", "--folds", 3, "--json", *options)
        assert size["errors"][1] == percent(1 - json.loads(found)["accuracy"])
    assert sizes[0]["leaves"] == 1
    assert sizes[-1]["heights"][0] < sizes[0]["heights"][0] / 2


def test_at_each_size_the_regions_tile_the_plot_and_at_last_fit_the_rows(explorer, write):
    rows = (f"{x},{y},{'in' if 2 < x < 6 and y > 3 else 'out'}" for x in range(8) for y in range(8))
    found = explorer(write("\n".join(["x,y,z", *rows]))).answer("regions/0/1")
    for leaves in range(1, 6):
        boxes = [x for x in found["boxes"] if x["from"] <= leaves < (x["until"] or 99)]
        assert sum((b - a) * (d - c) for a, b, c, d in (x["box"] for x in boxes)) == pytest.approx(
            1
        )
    for x, y, colour in found["points"]:
        around = [
            b for b in boxes if b["box"][0] < x <= b["box"][1] and b["box"][2] < y <= b["box"][3]
        ]
        assert [box["colour"] for box in around] == [colour]


def test_the_coin(explorer, sample):
    coins = explorer(sample("tennis")).answer("coin")["coins"]
    assert [coins[n]["figures"] for n in (0, 30)] == [
        ["0.00", four(0), four(0)],
        ["0.30", "0.8813", "0.4200"],
    ]


# ---- Your own tree


def saved_rules(own, edits, ok, write):
    return ok("show", write(own.answer("model", edits)["text"], "own.json")).splitlines()


@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart"])
def test_a_chosen_threshold_is_kept_and_the_learner_finishes(
    explorer, ok, sample, write, algorithm
):
    own = explorer(sample("iris"), "--algorithm", algorithm)
    edits = [{"at": [], "attribute": "sepalwidth", "threshold": "3.05"}]
    rules = [line for line in saved_rules(own, edits, ok, write) if " IF " in line]
    assert all(" IF sepalwidth " in rule for rule in rules)
    assert sum("sepalwidth <= 3.05 AND petal" in rule for rule in rules) > 1
    assert own.answer("node/0", edits)["verdict"] == "You chose sepalwidth <= 3.05."


def test_an_edit_sweeps_away_those_below_it(explorer, ok, sample, write):
    own, cut = explorer(sample("restaurant")), {"at": [1]}
    by_type = {"at": [], "attribute": "Type"}
    assert len(saved_rules(own, [cut], ok, write)) == 3
    assert own.answer("model", [cut, by_type]) == own.answer("model", [by_type])
    assert own.answer("model", [by_type, cut]) != own.answer("model", [by_type])
    assert own.answer("scores", [cut])["rows"][1:3] == [
        ("leaves", "8", "3"),
        ("training accuracy", "100.0%", "83.3%"),
    ]


def test_cutting_at_the_root_is_validated_as_a_tree_of_no_depth(explorer, sample):
    table = sample("iris")
    own = explorer(table).answer("scores", [{"at": []}])["rows"]
    stump = explorer(table, "--max-depth", "0").answer("scores")["rows"]
    assert [row[2] for row in own[1:]] == [row[1] for row in stump[1:]]


def test_edits_do_not_show_the_folds_a_tree_that_has_seen_their_rows(explorer, write):
    dice = Random(3)
    rows = (f"{dice.random():.3f},{dice.random():.3f},{dice.choice('ab')}" for _ in range(100))
    own = explorer(write("\n".join(["x,y,z", *rows])), "--folds", "4")
    edits = [{"at": own.answer(f"node/{n}")["at"]} for n in own.answer("lesson")["leaves"]]
    scores = own.answer("scores", edits)
    assert scores["rows"][2][2] == "100.0%"
    assert float(scores["rows"][3][2].rstrip("%")) < 65
    assert "made in 0 folds" in scores["notes"][0]


def test_under_cart_a_missing_value_follows_the_typical_one(explorer, ok, sample, write):
    own = explorer(sample("iris"), "--target", "petalwidth")
    for threshold, typical_side in (("2.5", 1), ("3.5", 0)):
        edit = {"at": [], "attribute": "sepalwidth", "threshold": threshold}
        write(own.answer("model", [edit, {"at": [0]}, {"at": [1]}])["text"], "own.json")
        model = load("own.json")
        assert model.classify({"sepalwidth": None}) == model.rules()[typical_side].mean


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (
            {"at": [], "attribute": "sepalwidth", "threshold": "99"},
            "sepalwidth <= 99 does not divide",
        ),
        ({"at": [], "attribute": "sepalwidth", "threshold": "tall"}, "takes a number"),
        ({"at": [], "attribute": "sepalwidth", "threshold": ""}, "is not a value"),
        ({"at": [], "attribute": "colour"}, "colour does not divide"),
        ({"at": [7]}, "no such node"),
        ({"at": "root"}, "must be a list of"),
        ({"at": [], "attribute": ["x"]}, "must be a list of"),
    ],
)
def test_an_edit_that_cannot_be_made_is_refused(explorer, sample, edit, message):
    with pytest.raises(LeafruleError, match=message):
        explorer(sample("iris")).answer("lesson", [edit])


# ---- The file


@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart"])
@pytest.mark.parametrize(
    "table",
    [
        "a,b\nx,yes\nx,yes\n",
        "a,b,c\n1,1,x\n1,inf,y\n1,-1e308,x\n1,1e308,y\n,,x\n",
        "day,n,c\n"
        + "".join(f"2024-01-{n:02},{n % 3 or ''},{'xy'[n > 4]}\n" for n in range(1, 12)),
        "a,b,c\n1,2,x\n2,1,\n3,5,y\n4,4,y\n5,3,\n",
    ],
)
def test_odd_tables_have_all_their_answers(explorer, write, table, algorithm):
    answers = json.loads(as_json(explorer(write(table), "--algorithm", algorithm).all_answers()))
    assert {f"node/{n}" for n in range(len(answers["lesson"]["nodes"]))} <= set(answers)


def test_the_file_says_that_it_holds_the_rows_and_names_stay_text(run, write):
    ran = run("explore", write("</script>,c\n<!--,x\n$style,y\n", "a&b.csv"), "--output", "a.html")
    page = Path("a.html").read_text(encoding="utf-8")
    assert "holds the table's rows" in ran.err
    assert "This file holds all 2 rows" in page
    assert (page.count("</script>"), page.count("<!--"), page.count("<h1>a&amp;b.csv")) == (2, 0, 1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--algorithm", "compact"], "does not apply to compact"),
        (["--output", "iris.csv"], "is an input"),
        (["--output", "a.html", "--port", "1"], "starts no server"),
        (["--output", "model.json"], "must end in .html"),
        (["--port", "70000"], "from 0 to 65535"),
    ],
)
def test_refusals(refused, sample, options, message):
    assert message in refused("explore", sample("iris"), *options)


def test_a_listener_that_asks_too_late_is_refused(explorer, sample):
    events = []
    explorer(sample("tennis")).subject.learn(events.append)
    with pytest.raises(LeafruleError, match="before the learner moves on"):
        events[0].score()
