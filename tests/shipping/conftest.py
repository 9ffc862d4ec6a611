from tests.commands.conftest import fgt  # noqa: F401
