"""The pruners' decisions in words, and the size that cross-validation chose."""

from collections.abc import Iterator, Sequence

from leafrule.wording import amount, counted
from leafrule.writing.document import Block, Heading, Sums, Table
from leafrule_engine.conditions import Condition
from leafrule_engine.events import Pruned, Sized, Verdict
from leafrule_engine.pruning import PRUNING_SLACK
from leafrule_engine.pruning.base import Pruner
from leafrule_engine.pruning.c45 import Collapser

VERDICTS = {
    Verdict.KEEP: "keep the subtree",
    Verdict.MAKE_LEAF: "make it a leaf",
    Verdict.RAISE: "raise its heaviest branch",
}


def place(path: Sequence[Condition]) -> str:
    return " AND ".join(map(str, path)) or "the root"


def size_blocks(sized: Sized, has_classes: bool) -> Iterator[Block]:
    yield Heading("The tree's size")
    yield (
        "As the price of a leaf rises, the grown tree shrinks through these sizes. Errors are mean "
        f"squared ones{', of the class shares' * has_classes}. {sized.folds}-fold cross-validation "
        "picks the highest price that does about as well as any. It averages over nearby prices, "
        "so the size chosen need not have the least error here."
    )
    places = max(0, 4 - int(f"{sized.sizes[0][1]:e}".partition("e")[2]))  # For five digits.
    rows = [
        (f"{leaves:,}", *(f"{x:,.{places}f}" for x in errors), "chosen" * (leaves == sized.leaves))
        for leaves, *errors in sized.sizes
    ]
    yield Table([("leaves", "training error", "cross-validated error", ""), *rows], ">>><")


def pruning_blocks(decisions: Sequence[Pruned], pruners: Sequence[Pruner]) -> Iterator[Block]:
    if any(isinstance(each, Collapser) for each in pruners):
        yield from _collapsing([each for each in decisions if each.stage == "collapsing"])
    rows = [
        (
            *(f"{errors or 0:.4f}" for errors in (each.as_subtree, each.as_leaf, each.as_branch)),
            VERDICTS[each.verdict],
            place(each.path),
        )
        for each in decisions
        if each.as_branch is not None
    ]
    if rows:
        yield Heading("Pruning")
        yield (
            "Children come before their parents. Each figure is a pessimistic estimate of errors, "
            f"and the simpler tree wins unless it is worse by more than {PRUNING_SLACK}."
        )
        yield Table([("subtree", "leaf", "heaviest branch", "decision", "at"), *rows], ">>><<")
    if cut := [place(each.path) for each in decisions if each.as_leaf is None]:
        yield Heading("Cutting back to size")
        yield "These nodes become leaves:"
        yield Sums(cut)


def _collapsing(collapsed: Sequence[Pruned]) -> Iterator[Block]:
    yield Heading("Collapsing")
    if not collapsed:
        yield "Every subtree makes fewer training errors than a leaf in its place would."
    for each in collapsed:
        yield (
            f"At {place(each.path)}, the subtree makes {counted(each.as_subtree or 0, 'training error')}"
            f" and a leaf makes {amount(each.as_leaf or 0)}, so it becomes a leaf."
        )


def decision_fields(decision: Pruned) -> dict[str, object]:
    return {
        "where": [each.in_full() for each in decision.path],
        "stage": decision.stage,
        "as_subtree": decision.as_subtree,
        "as_leaf": decision.as_leaf,
        "as_heaviest_branch": decision.as_branch,
        "decision": VERDICTS[decision.verdict],
    }


def size_fields(sized: Sized) -> dict[str, object]:
    names = ("leaves", "training_error", "validated_error")
    sizes = [dict(zip(names, each, strict=True)) for each in sized.sizes]
    return {"leaves": sized.leaves, "folds": sized.folds, "sizes": sizes}
