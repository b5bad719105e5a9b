"""A pytest plugin for CI, where everything is installed and so a skipped test is a failure."""

import pytest


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nA test was skipped, which in CI is a failure.")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
