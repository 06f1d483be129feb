"""The rules of the game: a journal of events to a state, a day's tally and a night's outcome.

No I/O, no clock and no wording. Comments cite the rules by their numbers in docs/rules.md.
"""
