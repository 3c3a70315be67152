"""The commands and their parameters as plain data.

To record a release: python -m tests.cli.command_tree > tests/cli/released_commands.jsonl
"""

import json

from typer.main import get_command

from corefinery.cli.app import app


def describe_parameters(command=None, path=()):
    """One row for each argument and option of each command."""
    command = command or get_command(app)
    for name, child in getattr(command, "commands", {}).items():
        yield from describe_parameters(child, (*path, name))
    for position, parameter in enumerate(command.params):
        is_option = parameter.param_type_name == "option"
        kind = parameter.type_descriptor
        yield {
            "command": " ".join(path),
            "names": parameter.opts + parameter.secondary_opts if is_option else [str(position)],
            "type": "choice" if kind.is_choice else kind.annotation.__name__,
            "choices": list(kind.choices or ()),
            "required": parameter.required,
            "default": parameter.default,
            "variable": parameter.envvar,
        }


if __name__ == "__main__":
    print(*map(json.dumps, describe_parameters()), sep="\n")
