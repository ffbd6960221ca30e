import pytest
from click.testing import CliRunner

from fastsense.cli import main


@pytest.fixture
def tag(small_model_path):
    """Runs `fastsense tag` and gives its output or, with `fails`, its message."""

    def tag(*arguments, stdin=None, fails=False):
        command = ["tag", "-m", small_model_path, *arguments]
        result = CliRunner().invoke(main, list(map(str, command)), input=stdin, catch_exceptions=False)
        assert (result.exit_code != 0) == fails, result.stderr
        return result.stderr if fails else result.stdout

    return tag
