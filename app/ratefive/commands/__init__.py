"""The commands, by subject. Results go to standard output, and all else to standard error.

Each imports its service when it runs, so that none waits for another's libraries.
"""

from ratefive.memory import collect_seldom

collect_seldom()  # now, because importing the libraries would set off many collections
