"""Test DSPy programs offline, from vcrpy cassettes. Needs `pip install "fgt-dspy[testing]"`."""

try:
    from fgt_dspy.testing.cassette import CassetteMissError, fgt_cassette, pytest_configure, use_cassette
except ModuleNotFoundError as error:
    if error.name not in ("pytest", "vcr"):
        raise
    raise ImportError(f'fgt_dspy.testing needs {error.name}. Run: pip install "fgt-dspy[testing]"') from None

__all__ = ["CassetteMissError", "fgt_cassette", "pytest_configure", "use_cassette"]
