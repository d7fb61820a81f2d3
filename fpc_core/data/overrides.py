"""How to overrule a guess about a file, in the words of the library, the command and the page."""

from fpc_core.data.options import OPTIONS
from fpc_core.messages.notes import Note, Remedy

# The titles of the dashboard's controls, by the argument of `read_table` or `prepare` that each one sets.
CONTROLS = {name: declared["title"] for name, declared in OPTIONS.items()}
CONTROLS |= {"roles": "Role", "target": "Target", "target_cuts": "Split at"}
_FLAGS = {"types": "--role", "roles": "--role"}


def remedy(arguments: str | tuple[str, ...], sentence: str = "To override: {}.") -> Remedy:
    """Word a sentence three ways, with an argument, its flag or its control in place of each `{}`.

    >>> remedy("skip_rows", "Lower {}.")
    Remedy(library='Lower skip_rows.', command='Lower --skip-rows.', page='Lower “Skip rows”.')
    """
    library = command = page = sentence
    for name in [arguments] if isinstance(arguments, str) else arguments:
        library = library.replace("{}", name, 1)
        command = command.replace("{}", _FLAGS.get(name, f"--{name.replace('_', '-')}"), 1)
        page = page.replace("{}", f"“{CONTROLS[name]}”", 1)
    return Remedy(library, command, page)


def guessed(argument: str, text: str, code: str | None = None, *, is_warning: bool = False) -> Note:
    """A note on a guess that this argument overrides. Its code is the argument's name unless one is given.

    >>> guessed("separator", "Cells are separated by tabs.")
    'Cells are separated by tabs. To override: separator.'
    """
    return Note(code or argument, text, remedy(argument), is_warning)
