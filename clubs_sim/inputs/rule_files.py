"""Reading a TOML file of rule options."""

import tomllib

from clubs_sim.inputs.errors import InputError
from clubs_sim.inputs.files import PathLike, read_text
from clubs_sim.inputs.names import option_name

MAX_RULE_FILE_BYTES = 100_000

_PLAIN_TEXT = str.maketrans("“”‘’\xa0", "\"\"'' ")  # what word processors make of it


def read_rule_file(source: PathLike) -> dict[str, object]:
    content = read_text(source, MAX_RULE_FILE_BYTES)
    try:
        # Every name and value means the same in lower case, and TOML knows only `true`.
        options = tomllib.loads(content.lower().translate(_PLAIN_TEXT))
        repr(options)  # a huge number in hexadecimal is read, but no message could show it
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        ending = f"line {len(content.splitlines())}"
        cause = str(error).replace("end of document", ending)
        raise InputError(
            f"{source} is not valid TOML: {cause}; write lines like players = 5"
        ) from None
    except ValueError:
        raise InputError(f"{source} has a number of thousands of digits; shorten it") from None
    named = {option_name(name): value for name, value in options.items()}
    if len(named) < len(options):
        raise InputError(f"{source} gives an option twice; keep one")
    return named
