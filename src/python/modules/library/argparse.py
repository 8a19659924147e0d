import sys
from types import SimpleNamespace as _SimpleNamespace

from _placemat import unsupported as _unsupported

SUPPRESS = "==SUPPRESS=="
OPTIONAL, ZERO_OR_MORE, ONE_OR_MORE, REMAINDER, PARSER = "?", "*", "+", "...", "A..."
BooleanOptionalAction = "boolean_optional"
_TAKE_NOTHING = (
    "store_true",
    "store_false",
    "store_const",
    "append_const",
    "count",
    "help",
    "version",
    BooleanOptionalAction,
)


class Namespace(_SimpleNamespace):
    __contains__ = lambda self, name: name in vars(self)


class ArgumentTypeError(Exception):
    pass


class HelpFormatter:
    pass


class RawDescriptionHelpFormatter(HelpFormatter):
    pass


class RawTextHelpFormatter(RawDescriptionHelpFormatter):
    pass


class ArgumentDefaultsHelpFormatter(HelpFormatter):
    pass


def FileType(mode="r", encoding=None):
    return lambda path: open(path, mode, encoding=encoding)


class _Argument:
    def __init__(
        self,
        *names,
        action="store",
        nargs=None,
        const=None,
        default=None,
        type=None,
        choices=None,
        required=False,
        help=None,
        metavar=None,
        dest=None,
        version=None,
    ):
        if action not in (*_TAKE_NOTHING, "store", "append", "extend"):
            raise (
                ValueError(f'unknown action "{action}"')
                if isinstance(action, str)
                else _unsupported("A custom argparse action")
            )
        vars(self).update({name: value for name, value in locals().items() if name != "self"})
        self.option_strings = [name for name in names if name.startswith("-")]
        longest = next((name for name in names if name.startswith("--")), names[0])
        self.dest = dest or (longest.lstrip("-").replace("-", "_") if self.option_strings else longest)
        self.required = required if self.option_strings else nargs not in ("?", "*", REMAINDER)
        self.nargs = 0 if action in _TAKE_NOTHING else nargs
        self.least = {None: 1, "+": 1, PARSER: 1, "?": 0, "*": 0, REMAINDER: 0}.get(self.nargs, self.nargs)
        self.most = (
            1 if self.nargs in (None, "?") else self.nargs if isinstance(self.nargs, int) else sys.maxsize
        )
        if action in ("store_true", "store_false"):
            self.const = action == "store_true"
            self.default = not self.const if default is None else default
        if action == BooleanOptionalAction:
            self.option_strings += [f"--no-{name[2:]}" for name in names if name.startswith("--")]
        listed = "{" + ",".join(map(str, choices)) + "}" if choices is not None else None
        self.placeholder = metavar or listed or (self.dest.upper() if self.option_strings else self.dest)
        self.label = (
            "/".join(self.option_strings) or metavar or (listed if self.dest == SUPPRESS else self.dest)
        )

    def operands(self):
        word = self.placeholder
        shapes = {
            None: word,
            "?": f"[{word}]",
            "*": f"[{word} ...]",
            "+": f"{word} [{word} ...]",
            REMAINDER: "...",
            PARSER: f"{word} ...",
        }
        return (
            " ".join(word)
            if isinstance(word, tuple)
            else shapes.get(self.nargs) or " ".join([word] * self.nargs)
        )

    def invocations(self):
        return [f"{flag} {self.operands()}".rstrip() for flag in self.option_strings] or [self.placeholder]

    def usage(self):
        if not self.option_strings:
            return self.operands()
        return (
            " | ".join(self.option_strings) if self.action == BooleanOptionalAction else self.invocations()[0]
        )


class _Group:
    def __init__(self, parser, required=False):
        self._parser, self.required, self.members = parser, required, []

    def add_argument(self, *names, **options):
        self.members.append(self._parser.add_argument(*names, **options))
        return self.members[-1]


class _Commands:
    def __init__(self, prog):
        self._prog, self.parsers, self.summaries = prog, {}, {}

    def add_parser(self, name, *, help=None, aliases=(), **options):
        parser = ArgumentParser(**{"prog": f"{self._prog} {name}"} | options)
        self.parsers |= dict.fromkeys([name, *aliases], parser)
        self.summaries |= {name: help} if help else {}
        self.argument.placeholder = self.argument.metavar or "{" + ",".join(self.parsers) + "}"
        return parser


def _is_flag(word):
    return word.startswith("-") and len(word) > 1 and not word[1:].replace(".", "", 1).isdigit()


class ArgumentParser:
    def __init__(
        self,
        prog=None,
        usage=None,
        description=None,
        epilog=None,
        parents=(),
        formatter_class=HelpFormatter,
        add_help=True,
        allow_abbrev=True,
    ):
        self.prog, self.usage = prog or sys.argv[0].rpartition("/")[2], usage
        self.description, self.epilog, self.formatter_class, self.allow_abbrev = (
            description,
            epilog,
            formatter_class,
            allow_abbrev,
        )
        self._arguments, self._exclusive, self._defaults, self._commands = [], [], {}, None
        if add_help:
            self.add_argument(
                "-h", "--help", action="help", default=SUPPRESS, help="show this help message and exit"
            )
        for parent in parents:
            self._arguments += parent._arguments
            self._defaults |= parent._defaults

    def add_argument(self, *names, **options):
        if options.get("action") == "version":
            options = {"default": SUPPRESS, "help": "show program's version number and exit"} | options
        self._arguments.append(_Argument(*names, **options))
        return self._arguments[-1]

    def add_argument_group(self, title=None, description=None):
        return self

    def add_mutually_exclusive_group(self, required=False):
        self._exclusive.append(_Group(self, required))
        return self._exclusive[-1]

    def add_subparsers(self, *, dest=SUPPRESS, required=False, title=None, description=None, **options):
        commands = self._commands = _Commands(self.prog)
        commands.argument = self.add_argument(
            "command", dest=dest, nargs=PARSER, choices=commands.parsers, **options
        )
        commands.argument.required = required
        return commands

    def set_defaults(self, **defaults):
        self._defaults |= defaults

    def get_default(self, dest):
        return self._defaults.get(
            dest, next((each.default for each in self._arguments if each.dest == dest), None)
        )

    def parse_args(self, args=None, namespace=None):
        namespace, extras = self.parse_known_args(args, namespace)
        if extras:
            self.error(f"unrecognized arguments: {' '.join(extras)}")
        return namespace

    def parse_known_args(self, args=None, namespace=None):
        namespace = Namespace() if namespace is None else namespace
        for name in [each.dest for each in self._arguments] + list(self._defaults):
            if name != SUPPRESS and not hasattr(namespace, name) and self.get_default(name) is not SUPPRESS:
                setattr(namespace, name, self.get_default(name))
        words, loose, extras, seen = list(sys.argv[1:] if args is None else args), [], [], []
        positionals = [each for each in self._arguments if not each.option_strings]
        takes_rest = positionals and positionals[-1].nargs in (PARSER, REMAINDER)
        while words:
            word = words.pop(0)
            if word == "--" or not _is_flag(word) and takes_rest and len(loose) >= len(positionals) - 1:
                loose, words = loose + [word] * (word != "--") + words, []
            elif not _is_flag(word):
                loose.append(word)
            elif not self._take_option(word, words, namespace, seen):
                extras += [
                    word,
                    *([words.pop(0)] if words and not positionals and not _is_flag(words[0]) else []),
                ]
        for index, argument in enumerate(positionals):
            spare = len(loose) - sum(later.least for later in positionals[index + 1 :])
            count = min(argument.most, max(spare, argument.least))
            if count <= len(loose) and (count or argument.nargs != "?" and argument.default is None):
                extras += self._store(argument, None, loose[:count], namespace, seen) or []
                del loose[:count]
        self._finish(namespace, seen)
        return namespace, loose + extras

    def _take_option(self, word, words, namespace, seen):
        options = {flag: each for each in self._arguments for flag in each.option_strings}
        flag, equals, attached = word.partition("=")
        if flag not in options and flag.startswith("--"):
            candidates = [known for known in options if known.startswith(flag) and self.allow_abbrev]
            if len(candidates) > 1:
                self.error(f"ambiguous option: {word} could match {', '.join(candidates)}")
            flag = candidates[0] if candidates else flag
        elif flag not in options:
            flag, attached = word[:2], word[2:]
        if flag not in options:
            return False
        argument, values = options[flag], [attached] if equals or attached else []
        if values and argument.most == 0:
            if equals:
                self.error(f"argument {argument.label}: ignored explicit argument {attached!r}")
            words.insert(0, "-" + values.pop())
        while not attached and len(values) < argument.most and words and not _is_flag(words[0]):
            values.append(words.pop(0))
        if len(values) < argument.least:
            expected = {None: "one argument", "+": "at least one argument", 1: "1 argument"}.get(
                argument.nargs, f"{argument.nargs} arguments"
            )
            self.error(f"argument {argument.label}: expected {expected}")
        self._store(argument, flag, values, namespace, seen)
        return True

    def _convert(self, argument, word):
        try:
            return argument.type(word) if argument.type else word
        except ArgumentTypeError as error:
            self.error(f"argument {argument.label}: {error}")
        except (TypeError, ValueError):
            self.error(
                f"argument {argument.label}: invalid {getattr(argument.type, '__name__', argument.type)} value: {word!r}"
            )

    def _store(self, argument, flag, words, namespace, seen):
        """Acts on an argument. For a subcommand, returns the words that it did not recognise."""
        for group in self._exclusive:
            for rival in group.members:
                if argument in group.members and rival is not argument and rival in seen:
                    self.error(f"argument {argument.label}: not allowed with argument {rival.label}")
        seen.append(argument)
        action = argument.action
        values = [
            self._convert(argument, word) for word in (words[:1] if argument.nargs == PARSER else words)
        ]
        for value in values:
            if argument.choices is not None and value not in argument.choices:
                self.error(
                    f"argument {argument.label}: invalid choice: {value!r} (choose from {', '.join(map(str, argument.choices))})"
                )
        if action in ("help", "version"):
            print(self.format_help().rstrip() if action == "help" else argument.version % {"prog": self.prog})
            self.exit()
        value = (
            (values[0] if values else argument.const) if argument.nargs in (None, "?", 0, PARSER) else values
        )
        earlier = getattr(namespace, argument.dest, None)
        if action == "count":
            value = (earlier or 0) + 1
        elif action == BooleanOptionalAction:
            value = not flag.startswith("--no-")
        elif action in ("append", "append_const", "extend"):
            value = [*(earlier or []), *(value if action == "extend" else [value])]
        if argument.dest != SUPPRESS:
            setattr(namespace, argument.dest, value)
        if argument.nargs == PARSER:
            inner, extras = argument.choices[value].parse_known_args(words[1:])
            vars(namespace).update(vars(inner))
            return extras

    def _finish(self, namespace, seen):
        unseen = [each for each in self._arguments if each not in seen]
        if any(each.required for each in unseen):
            self.error(
                f"the following arguments are required: {', '.join(each.label for each in unseen if each.required)}"
            )
        for group in self._exclusive:
            if group.required and all(each in unseen for each in group.members):
                self.error(
                    f"one of the arguments {' '.join(each.label for each in group.members)} is required"
                )
        for each in unseen:
            if isinstance(each.default, str) and getattr(namespace, each.dest, None) is each.default:
                setattr(namespace, each.dest, self._convert(each, each.default))

    def format_usage(self):
        parts = []
        for each in sorted(self._arguments, key=lambda each: not each.option_strings):
            group = next((group for group in self._exclusive if each in group.members), None)
            if group and each is group.members[0]:
                parts.append(
                    ("({})" if group.required else "[{}]").format(
                        " | ".join(member.usage() for member in group.members)
                    )
                )
            elif not group and each.help is not SUPPRESS:
                parts.append(
                    f"[{each.usage()}]" if each.option_strings and not each.required else each.usage()
                )
        lines = [f"usage: {self.usage % {'prog': self.prog} if self.usage else self.prog}"]
        for part in () if self.usage else parts:
            if len(lines[-1]) + len(part) >= 78:
                lines.append(" " * len(f"usage: {self.prog}"))
            lines[-1] += " " + part
        return "\n".join(lines) + "\n"

    def format_help(self):
        from textwrap import fill, wrap

        rows = {"positional arguments:": [], "options:": []}
        for each in self._arguments:
            text = each.help or ""
            if (
                self.formatter_class is ArgumentDefaultsHelpFormatter
                and text
                and each.default is not SUPPRESS
                and not each.required
            ):
                text += " (default: %(default)s)"
            section = rows["options:" if each.option_strings else "positional arguments:"]
            if each.help is not SUPPRESS:
                section.append(
                    ("  " + ", ".join(each.invocations()), text % (vars(each) | {"prog": self.prog}))
                )
            if each.nargs == PARSER:
                section += [("    " + name, summary) for name, summary in self._commands.summaries.items()]
        column = min(24, 2 + max((len(name) for section in rows.values() for name, _ in section), default=0))

        def row(name, text):
            lines = [" " * column + line for line in wrap(text, 78 - column)]
            return "\n".join(
                [name + lines[0][len(name) :], *lines[1:]]
                if lines and len(name) + 2 <= column
                else [name, *lines]
            )

        is_raw = issubclass(self.formatter_class, RawDescriptionHelpFormatter)
        prose = lambda text: text and (text.strip("\n") if is_raw else fill(" ".join(text.split()), 78))
        sections = [
            "\n".join([title, *(row(*entry) for entry in section)])
            for title, section in rows.items()
            if section
        ]
        return (
            "\n\n".join(
                filter(
                    None,
                    [self.format_usage().rstrip(), prose(self.description), *sections, prose(self.epilog)],
                )
            )
            + "\n"
        )

    def print_usage(self, file=None):
        print(self.format_usage(), end="", file=file)

    def print_help(self, file=None):
        print(self.format_help(), end="", file=file)

    def exit(self, status=0, message=None):
        sys.stderr.write(message or "")
        sys.exit(status)

    def error(self, message):
        self.exit(2, f"{self.format_usage()}{self.prog}: error: {message}\n")
