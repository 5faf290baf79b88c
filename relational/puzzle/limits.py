"""How large a puzzle may be. Each limit is far above real use, and is checked on reading."""

MAX_HOUSES = 64
MAX_CATEGORIES = 64
MAX_CLUES = 20_000
MAX_PUZZLE_LENGTH = 5_000_000
MAX_CLUE_LENGTH = 20_000
MAX_NAME_LENGTH = 200
MAX_NESTING = 100
MAX_DIGITS = 30
