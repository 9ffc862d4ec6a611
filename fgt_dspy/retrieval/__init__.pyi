from .index import Index as Index
from .terms import stem as stem
from .terms import words as words
from .terms import words_of as words_of
