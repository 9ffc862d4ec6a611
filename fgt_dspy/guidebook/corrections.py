"""Take out of a guidebook what it learned from labels that have since been corrected."""

from collections.abc import Collection, Mapping

from fgt_dspy.guidebook.book import Guidebook
from fgt_dspy.guidebook.guideline import Drop, Guideline
from fgt_dspy.guidebook.provenance import Provenance
from fgt_dspy.text import fold


def withdraw(
    book: Guidebook, provenance: Provenance, corrected: Collection[int], labels: Mapping[int, str]
) -> Guidebook:
    """`book` without what the `corrected` examples taught. `labels` holds each example's label as it was learned.

    A merged guideline is taken apart again, so that what its other examples taught stays. A pinned one stays whole.
    """
    gone = frozenset(corrected)

    def still_taught(leaf: Guideline) -> bool:
        others = {labels.get(n) for n in leaf.sources if n not in gone}
        withdrawn = {labels[n] for n in gone.intersection(leaf.sources) if n in labels} - others
        return bool(others) and not any(fold(label) in fold(leaf.text) for label in withdrawn)

    def remains(rule: Guideline) -> list[Guideline]:
        if gone.isdisjoint(rule.sources):
            return [rule]
        leaves = provenance.leaves_of(rule)
        if rule.pinned or {leaf.text for leaf in leaves} == {leaf.text for leaf in leaves if still_taught(leaf)}:
            return [rule.without_sources(gone)]
        parents = [provenance.guidelines[name] for name in rule.parents if name in provenance.guidelines]
        return [part for parent in parents for part in remains(parent)]

    kept: dict[str, Guideline] = {}
    drops = []
    for rule in book.guidelines:
        parts = remains(rule)
        if [part.id for part in parts] != [rule.id]:
            examples = ", ".join(map(str, sorted(gone.intersection(rule.sources))))
            detail = f"The label of example {examples} was corrected."
            if parts:
                detail += " What others taught is kept."
            drops.append(Drop(guideline=rule, reason="corrected", detail=detail))
        kept |= {part.id: part.updated(cues=part.cues or rule.cues) for part in parts}
    unused = {labels[n] for n in gone if n in labels} - {label for n, label in labels.items() if n not in gone}
    return book.replace(
        guidelines=list(kept.values()),
        dropped=(*book.dropped, *drops),
        labels=[label for label in book.labels if label not in unused or book.answer_kind.name != "class"],
        suspects=[each for each in book.suspects if each.example not in gone],
        against_policy=[each for each in book.against_policy if each.example not in gone],
        inseparable=[pair for pair in book.inseparable if gone.isdisjoint(pair.examples)],
        validation=None,
        check=None,
    )
