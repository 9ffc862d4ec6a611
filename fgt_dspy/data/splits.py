"""Seeded, stratified samples and splits that keep copies together.

Within a label, rows are ranked by a hash of their input. A row's rank does not depend on its place in the file, so
adding rows moves only those next to the cut.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction

from fgt_dspy.data.copies import inseparable
from fgt_dspy.data.row import Row
from fgt_dspy.errors import InputError
from fgt_dspy.text import fold, plural

Group = tuple[str, list[int]]  # The least folded input of some rows that stay together, and their positions.


def sample(rows: Sequence[Row], n: int, seed: int = 0) -> list[Row]:
    """Some rows in their order, with each label's share kept to within one row, as in `sample(data.rows, 200)`.

    Args:
        rows: The rows to choose from. Those with one input are taken or left together.
        n: The most to take.
        seed: Another seed gives another choice.
    """
    if n < 1:
        raise InputError(f"Cannot take {n} rows. Give --limit a number of 1 or more.")
    if n >= len(rows):
        return list(rows)
    copies = defaultdict(list)
    for position, row in enumerate(rows):
        copies[fold(row.input)].append(position)
    order = _rank(_strata(rows, copies.values()), Fraction(n, len(rows)), f"sample {seed}", cover=True)
    # If every input is repeated more than n times, the limit matters more than keeping copies together.
    chosen = _take(order, n, most=n) or set(order[0][:n])
    return [row for position, row in enumerate(rows) if position in chosen]


def split(rows: Sequence[Row], fraction: float, seed: int = 0) -> tuple[list[Row], list[Row]]:
    """The rest and the held-out rows, each in their order, as in `train, test = split(data.rows, 0.25)`.

    Args:
        rows: Copies, near-copies and rows with one `group` stay on one side, even if the sizes then shift.
        fraction: The share to hold out, between 0 and 1. Half a row rounds up.
        seed: Another seed gives another choice.
    """
    if not 0 < fraction < 1:
        raise InputError(f"Cannot hold out a fraction of {fraction}. Give a number between 0 and 1, such as 0.25.")
    share = Fraction(fraction).limit_denominator(10**6)  # As floats, 0.29 * 50 falls just short of 14.5.
    size = int(share * len(rows) + Fraction(1, 2))
    if not 0 < size < len(rows):
        raise InputError(
            f"Holding out {fraction:g} of {plural(len(rows), 'row')} leaves one side empty."
            f" Add rows, or give a {'smaller' if size else 'larger'} fraction."
        )
    strata = _strata(rows, inseparable(rows))
    # Free-text answers are not classes. As one stratum, they get their exact share.
    unique = [groups[0] for groups in strata if len(groups) == 1]
    strata = [groups for groups in strata if len(groups) > 1] + [unique]
    chosen = _take(_rank(strata, share, f"split {seed}", cover=False), size, most=len(rows) - 1)
    if not chosen:
        grouped = any(row.group for row in rows)
        cause = "are in one group, or in groups that share inputs" if grouped else "have much the same input"
        fix = "Give --group-by a column with more values" if grouped else "Add different rows"
        raise InputError(f"All {len(rows):,} rows {cause}, so none can be held out. {fix}.")
    held = [row for position, row in enumerate(rows) if position in chosen]
    return [row for position, row in enumerate(rows) if position not in chosen], held


def _strata(rows: Sequence[Row], together: Iterable[list[int]]) -> list[list[Group]]:
    """The sets of positions in `together`, by label."""
    strata = defaultdict(list)
    for members in together:
        label = min(fold(rows[position].label) for position in members)
        strata[label].append((min(fold(rows[position].input) for position in members), members))
    return list(strata.values())


def _draw(salt: str, text: str) -> float:
    """A number in [0, 1) that is the same in every process and on every machine."""
    digest = hashlib.blake2b(f"{salt}\n{text}".encode(errors="surrogatepass"), digest_size=6).digest()
    return int.from_bytes(digest) / 2**48


def _rank(strata: Iterable[list[Group]], share: Fraction, salt: str, *, cover: bool) -> list[list[int]]:
    """All groups in the order to take them: each label's whole rows first, then the rows that rounding decides.

    A label that is owed 0.3 of a row gets it three times in ten. With `cover`, labels that have none yet come first.
    """
    ranked = []
    for groups in strata:
        whole, part = divmod(share.numerator * sum(len(members) for _, members in groups), share.denominator)
        owed = whole + part / share.denominator
        spare = []
        for draw, text, members in sorted((_draw(salt, text), text, members) for text, members in groups):
            if len(members) <= owed:
                owed -= len(members)
                ranked.append((0, draw, members))
            else:
                spare.append((text, members))
        for text, members in spare:
            tier = 3 if owed <= 0 else 1 if cover and len(spare) == len(groups) else 2
            ranked.append((tier, len(members) * _draw(f"{salt} {share}", text) - owed, members))
            owed -= len(members)
    return [members for _, _, members in sorted(ranked)]


def _take(order: list[list[int]], size: int, most: int) -> set[int]:
    """The positions of whole groups, early in the order, that come closest to `size` rows without passing `most`."""
    chosen: set[int] = set()
    for members in order:
        if len(chosen) + len(members) <= size:
            chosen.update(members)
    if size - len(chosen) <= size // 1000:  # The search below is quadratic, and not worth a row in a thousand.
        return chosen

    # Groups of 3, 2 and 2 do make 4, but not in that order. Bit t of `totals` says that some groups make t rows.
    totals, mask = 1, (2 << most) - 1
    completed_by: dict[int, list[int]] = {}
    for members in order:
        new = (totals << len(members)) & mask & ~totals
        totals |= new
        while new:
            total = new.bit_length() - 1
            completed_by[total] = members
            new ^= 1 << total
        if size in completed_by:
            break
    total = min(completed_by, key=lambda total: (abs(total - size), total), default=0)
    if total == len(chosen):
        return chosen
    chosen = set()
    while len(chosen) < total:
        chosen.update(completed_by[total - len(chosen)])
    return chosen
