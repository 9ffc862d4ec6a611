from tests.commands.conftest import fgt

__all__ = ["fgt"]
