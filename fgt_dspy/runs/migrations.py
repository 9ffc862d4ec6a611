"""Read what earlier formats stored as today's values."""

from fgt_dspy.guidebook import Provenance, Round


def with_children(provenance: Provenance) -> Provenance:
    """Give nodes that name no children, as those of format 1, their window of k."""
    return Provenance(rounds=tuple(map(_with_windows, provenance.rounds)))


def _with_windows(done: Round) -> Round:
    levels = list(done.levels[:1])
    for level in done.levels[1:]:
        nodes = []
        for at, node in enumerate(level):
            window = tuple(range(at * done.k, min((at + 1) * done.k, len(levels[-1]))))
            nodes.append(node if node.children else node.model_copy(update={"children": window}))
        levels.append(tuple(nodes))
    return done.model_copy(update={"levels": tuple(levels)})
