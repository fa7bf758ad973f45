"""The last line of a run counts the links of documents apart from steps."""

from collections import Counter

import pytest

from stepcheck.reports.terminal import summary


@pytest.mark.parametrize(("links", "start"), [(0, "3 steps"), (3, "3 links"), (1, "2 steps and 1 link")])
def test_totals(links, start):
    assert summary(Counter(proved=3), links) == f"{start}: 3 proved"
