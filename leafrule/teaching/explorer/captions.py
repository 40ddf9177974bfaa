"""One line for each step, short enough to read from the back of a room."""

from leafrule.teaching.sums import four
from leafrule.wording import amount, counted
from leafrule_engine.events import Divided, Pruned, Sized, Stop, Verdict

_STOPS = {
    Stop.NO_EXAMPLES: "No rows come here",
    Stop.PURE: "These rows all agree",
    Stop.NEARLY_PURE: "These rows all but agree",
    Stop.TOO_LIGHT: "Too few rows to divide",
    Stop.TOO_DEEP: "The greatest depth allowed",
    Stop.NO_TEST: "No test is left that would do",
    Stop.BY_HAND: "You cut the tree here",
}


def division_caption(event: Divided, rows: float) -> str:
    name, branches = event.test.attribute.name, counted(len(event.children), "branch")
    return f"{'You test' if event.is_by_hand else 'Test'} {name}: {counted(rows, 'row')} go down {branches}."


def stop_caption(reason: Stop, label: str) -> str:
    return f"{_STOPS[reason]}, so this is a leaf: {label}."


def pruning_caption(event: Pruned, name: str, sized: Sized | None) -> str:
    """`name` is the attribute that the node tests."""
    if event.as_leaf is None or event.as_subtree is None:
        if sized is None:
            return f"Prune {name}, to keep within the leaves allowed."
        return f"Prune {name}: in cross-validation, a tree of {counted(sized.leaves, 'rule')} does best."
    if event.as_branch is None:
        errors = counted(event.as_subtree, "training error")
        return f"Collapse {name}: its subtree makes {errors}, and a leaf {amount(event.as_leaf)}."
    estimates = f"estimated errors are {four(event.as_subtree)} as a subtree, {four(event.as_leaf)} as a leaf"
    if event.verdict is Verdict.RAISE:
        return f"Replace {name} by its heaviest branch: {estimates}, {four(event.as_branch)} as that branch."
    return f"{'Keep' if event.verdict is Verdict.KEEP else 'Prune'} {name}: {estimates}."
