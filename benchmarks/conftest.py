"""One thread for everyone, and the tables that are printed at the end."""

import os
from collections import defaultdict

import pytest

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"):
    os.environ[variable] = "1"

TABLES = defaultdict(list)


@pytest.fixture(scope="session")
def tables():
    """Append rows, as dictionaries, under a title."""
    return TABLES


def pytest_terminal_summary(terminalreporter):
    from vcbench.report.markup import markdown_table

    for title, rows in TABLES.items():
        terminalreporter.section(title)
        terminalreporter.line(markdown_table(list(rows[0]), [list(map(str, row.values())) for row in rows]))
