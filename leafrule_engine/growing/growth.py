"""The state of a tree while `DecisionTree` grows it: its nodes so far, and each node's rows.

The list of rows is a stack. Children are built first branch first, so the next child's block is
always the topmost, and it can grow upwards to take in the rows that lack its parent's value.
"""

from attrs import define

from example_class import LeafruleError
from leafrule_engine.criteria import EPSILON
from leafrule_engine.data.example_set import ExampleSet
from leafrule_engine.flat import MAX_DEPTH, ROOT, FlatTree, new_tree, summarise
from leafrule_engine.growing.cells import Cells, fill_cells, new_cells, new_parts, number_places
from leafrule_engine.growing.scoring import score_attributes
from leafrule_engine.growing.splitting import (
    count_stump,
    divide_cells,
    split_node,
    take_in_lacking_rows,
)
from leafrule_engine.growing.workbench import Guards, Job, new_bench
from leafrule_engine.partition import Grown, Segments, new_segments
from leafrule_engine.runtime import progress, threads
from leafrule_engine.runtime.buffers import ints, lengthen, new_pin
from leafrule_engine.settings import Settings
from leafrule_engine.splitters import Candidates
from leafrule_engine.training import Sample, TrainingSet

MAX_TREE_BYTES = 800_000_000  # Plus the allowance for each row.
_TREE_BYTES_PER_ROW = 200
_FIRST_NODES = 64


@define(init=False, eq=False, repr=False)
class Growth:
    """Does the counting and the moving of rows. Every decision is its caller's."""

    settings: Settings
    training: TrainingSet
    sample: Sample
    tree: FlatTree
    least_errors: float  # A node with fewer errors is pure.
    least_weight: float  # A lighter node cannot fill two branches.
    _segments: Segments
    _candidates: Candidates
    _alone: Job  # All the columns, for one thread.
    _shared: list[Job]
    _large: float  # From this many rows, a node is worth sharing among threads.
    _branches: list[int]  # By attribute.
    _has_borrowed: bool
    _nodes: int
    _room: int

    def __init__(self, examples: ExampleSet | TrainingSet, settings: Settings) -> None:
        self.settings = settings
        self.training = training = TrainingSet.of(examples, settings.n_jobs)
        self.sample = sample = training.sample(settings.class_weight)
        self.tree = new_tree(len(sample.counts), _FIRST_NODES)
        self.tree.counts[: len(sample.counts)] = sample.counts
        summarise(self.tree, ROOT)
        attributes = training.examples.attributes
        self._branches = [len(each.values) if each.is_nominal else 2 for each in attributes]
        self._nodes, self._room = 1, _FIRST_NODES
        self._has_borrowed = False
        guards = settings.guards()
        self.least_errors = settings.least_errors(sample)
        self.least_weight = 2 * guards.min_leaf - EPSILON
        self._candidates = settings.blank_candidates(attributes, sample)
        self._segments = new_segments(training, sample, _FIRST_NODES)
        self._share_columns(guards)
        self._fill_cells()

    def is_settled(self, node: int) -> bool:
        """Whether a node has no examples, one class, or too few examples to divide."""
        tree = self.tree
        return tree.errors[node] < self.least_errors or tree.weight[node] < self.least_weight

    def candidates(self, node: int) -> Candidates:
        """Score each attribute on a node's examples. Call it once for a node, before `partition`."""
        tree, segments = self.tree, self._segments
        if node != ROOT and segments.lacking[tree.parent[node]]:
            self._take_in_lacking_rows(node)
        if segments.size[node] < self._large:
            score_attributes.run(self._alone, node)
        else:
            progress.report("growing", self._share_done(node))
            threads.side_by_side(lambda job: score_attributes.run(job, node), self._shared)
        return self._candidates

    def partition(self, node: int, attribute: int) -> range:
        """Give a node its test, and a child for each branch. Returns the children."""
        first, branches = self._nodes, self._branches[attribute]
        self._nodes = last = first + branches
        if last > self._room:
            self._make_room(node)
        errors, weight = split_node.run(self._alone, node, attribute, first, branches)
        if errors >= self.least_errors and weight >= self.least_weight:  # Some child may go on.
            if self._segments.size[node] < 2 * self._large or not self._alone.cells.entries:
                divide_cells.run(self._alone, node)
            else:
                threads.side_by_side(lambda job: divide_cells.run(job, node), self._shared)
        return range(first, last)

    def count_table(self, node: int, attribute: int) -> tuple[float, list[tuple[float, ...]]]:
        """For the node that was scored last: an attribute's threshold, and its branches' counts.

        The last line counts the rows that lack the value.
        """
        branches = self._branches[attribute]
        stump = new_tree(self.tree.classes, branches + 2)
        count_stump.run(self._alone, node, attribute, stump, branches)
        return stump.threshold[ROOT], [stump.counts_at(line) for line in range(1, branches + 2)]

    def at_depth_limit(self, depth: int) -> bool:
        """Whether the user wants no deeper tree. Past the engine's own limit, it is an error."""
        if depth >= MAX_DEPTH and depth != self.settings.max_depth:
            raise LeafruleError(f"the tree is over {MAX_DEPTH:,} levels deep; set --max-depth")
        return depth == self.settings.max_depth

    def finish(self) -> Grown:
        """Hand the tree over for pruning, and free the cells."""
        is_intact = not self._has_borrowed  # Borrowing overwrites other nodes' rows.
        del self._alone, self._shared
        return Grown(self.tree, self.training, self.sample, self._segments if is_intact else None)

    def _share_columns(self, guards: Guards) -> None:
        training, layout, rows = self.training, self.training.layout, self.sample.size
        common = (
            self.tree,
            training.columns,
            layout,
            training.ranking,
            self.sample.weights,
            self._segments,
            new_cells(layout, rows),
            guards,
            self._candidates,
        )

        def shared_by(workers: int) -> list[Job]:
            parts = new_parts(layout, rows, len(self._segments.cursor), workers)
            return [
                Job(*common, part, new_bench(layout, self.tree.classes), new_pin())
                for part in parts
            ]

        # Scanning a cell is several times the work of counting it.
        row_work = 0.1 + 4 * layout.sorted_count + layout.coded_count / 2
        self._large = threads.WORTH_SHARING / row_work
        workers = threads.worker_count(self.settings.n_jobs) if rows >= self._large else 1
        (self._alone,) = self._shared = shared_by(1)
        if workers > 1:
            self._shared = shared_by(workers)

    def _fill_cells(self) -> None:
        training, sample, rows = self.training, self.sample, len(self.training.examples)
        place_of = ints(rows, -1)
        number_places.run(sample, place_of)
        source = (training.columns, training.layout, training.ranking, sample, place_of, rows)
        threads.side_by_side(
            lambda job: fill_cells.run(*source, job.guards.gap, job.cells, job.part), self._shared
        )

    def _renew_jobs(self, cells: Cells) -> None:
        self._alone, *self._shared = (
            job._replace(cells=cells, pin=new_pin()) for job in (self._alone, *self._shared)
        )

    def _take_in_lacking_rows(self, node: int) -> None:
        segments, self._has_borrowed = self._segments, True
        end = segments.start[node] + segments.size[node] + segments.lacking[self.tree.parent[node]]
        if end > len(segments.rows.row):
            room, width = end * 5 // 4, self.training.layout.coded_count
            for buffer in segments.rows:
                lengthen(buffer, room)
            self._renew_jobs(self._alone.cells.with_room(room, width))
        take_in_lacking_rows.run(self._alone, node)

    def _share_done(self, node: int) -> float:
        """Finished rows have left the stack."""
        waiting = self._segments.start[node] + self._segments.size[node]
        return max(0.0, 1 - waiting / self._segments.size[ROOT])

    def _make_room(self, node: int) -> None:
        node_bytes = 72 + 8 * self.tree.classes
        most = (MAX_TREE_BYTES + _TREE_BYTES_PER_ROW * self._segments.size[ROOT]) // node_bytes
        if self._nodes > most:
            raise LeafruleError(
                f"the tree has passed the limit of {most:,} nodes; raise --min-leaf, "
                "set --max-depth, or leave out many-valued columns with --ignore"
            )
        progress.report("growing", self._share_done(node))
        self._room = min(most, self._nodes + min(self._nodes // 2, 100_000))
        self.tree.reserve(self._room)
        self._segments.reserve(self._room)
        self._renew_jobs(self._alone.cells)
