"""Milestone 5: a method of the tree class outputs the IF-THEN rules."""

RULES = """\
LEAF #1; PARENT ATTRIBUTE: Patrons; IF <Patrons == Some> THEN <WillWait == Yes>
LEAF #2; PARENT ATTRIBUTE: Type; IF <Patrons == Full> AND <Hungry == Yes> AND <Type == French> THEN <WillWait == Yes>
LEAF #3; PARENT ATTRIBUTE: FriSat; IF <Patrons == Full> AND <Hungry == Yes> AND <Type == Thai> AND <FriSat == No> THEN <WillWait == No>
LEAF #4; PARENT ATTRIBUTE: FriSat; IF <Patrons == Full> AND <Hungry == Yes> AND <Type == Thai> AND <FriSat == Yes> THEN <WillWait == Yes>
LEAF #5; PARENT ATTRIBUTE: Type; IF <Patrons == Full> AND <Hungry == Yes> AND <Type == Burger> THEN <WillWait == Yes>
LEAF #6; PARENT ATTRIBUTE: Type; IF <Patrons == Full> AND <Hungry == Yes> AND <Type == Italian> THEN <WillWait == No>
LEAF #7; PARENT ATTRIBUTE: Hungry; IF <Patrons == Full> AND <Hungry == No> THEN <WillWait == No>
LEAF #8; PARENT ATTRIBUTE: Patrons; IF <Patrons == None> THEN <WillWait == No>
"""  # noqa: E501
LEAF_FIRST = "IF <Hungry == No> AND <Patrons == Full> THEN <WillWait == No>"


def test_the_program_prints_the_eight_rules(printed):
    assert printed() == RULES


def test_rules_can_be_read_from_the_leaf(printed):
    seventh = printed("--order", "leaf-first").splitlines()[6]
    assert seventh == f"LEAF #7; PARENT ATTRIBUTE: Hungry; {LEAF_FIRST}"


def test_a_one_leaf_tree_prints_one_rule(printed, data_file):
    rule = "LEAF #1; PARENT ATTRIBUTE: (none); IF TRUE THEN <go == yes>\n"
    assert printed(data_file=data_file("sky,go\nblue,yes\ngrey,yes\n")) == rule


def test_the_demo_shows_both_orders(printed):
    shown = printed("--milestone", 5)
    assert RULES in shown
    assert LEAF_FIRST in shown
