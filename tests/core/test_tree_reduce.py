import math
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fgt_dspy import FGTError, TreeReduce
from fgt_dspy.tree_reduce import plan


def algorithm_1(items, k):
    """The paper's loop, with its last window cut short."""
    g, n, merges = list(items), len(items), 0
    while n > 1:
        j = 0
        for i in range(math.ceil(n / k)):
            window = g[j : min(j + k, n)]
            g[i] = tuple(window) if len(window) > 1 else window[0]
            merges += len(window) > 1
            j += k
        n = i + 1
    return g[0], merges


@given(n=st.integers(1, 400), k=st.integers(2, 30), concurrency=st.integers(1, 8))
def test_any_tree_is_the_papers(n, k, concurrency):
    windows = []

    def merge(window):
        windows.append(window)
        return tuple(window)

    reduced = TreeReduce(merge, k, concurrency=concurrency)(items=range(n))
    assert (reduced.result, len(windows)) == algorithm_1(range(n), k)
    assert all(2 <= len(window) <= k for window in windows)
    assert reduced.levels[0] == list(range(n))


def test_the_papers_split_takes_17_merges():
    assert [len(level) for level in plan(63, 5)] == [13, 3, 1]
    assert sum(len(window) > 1 for level in plan(63, 5) for window in level) == 17


@pytest.mark.parametrize(("k", "items", "message"), [(1, [1], "k=1"), (5, [], "at least one item")])
def test_impossible_trees_are_refused(k, items, message):
    with pytest.raises(FGTError, match=message):
        TreeReduce(sum, k)(items=items)


def test_a_higher_merge_does_not_wait_for_an_unrelated_leaf():
    reached = threading.Event()

    def leaf(item):
        assert item != 7 or reached.wait(10)
        return item

    def merge(window, position):
        if position == (2, 0):
            reached.set()
        return sum(window)

    assert TreeReduce(k=2, concurrency=8)(items=range(8), merge=merge, leaf=leaf).result == 28


def test_an_error_stops_new_work_and_is_raised():
    started = []

    def leaf(item):
        started.append(item)
        raise KeyError(item)

    with pytest.raises(KeyError):
        TreeReduce(sum, concurrency=2)(items=range(100), leaf=leaf)
    assert len(started) <= 2
