"""Which texts look alike, judged by their letters. No model is called here."""

import lazy_loader

# NumPy loads only when nearness is needed.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
