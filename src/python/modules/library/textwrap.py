import re

# A line may break at spaces, after a hyphen inside a word of letters, and around a dash.
_BREAK = re.compile(
    r"( +)|(?:(?<=[^\d\W]{2}-)|(?<=[^\d\W]-[^\d\W]-))(?=[^\d\W]-?[^\d\W])|(?<=[\w!\"'&.,?])(-{2,})(?=\w)"
)


class TextWrapper:
    def __init__(
        self,
        width=70,
        initial_indent="",
        subsequent_indent="",
        expand_tabs=True,
        replace_whitespace=True,
        break_long_words=True,
        drop_whitespace=True,
        break_on_hyphens=True,
        tabsize=8,
        *,
        max_lines=None,
        placeholder=" [...]",
    ):
        vars(self).update({name: value for name, value in locals().items() if name != "self"})

    def _take_line(self, pieces, room):
        """Takes a line's pieces from the end of `pieces`, cutting one that could fit no line."""
        line, used = [], 0
        while pieces and used + len(pieces[-1]) <= room:
            used += len(pieces[-1])
            line.append(pieces.pop())
        if pieces and len(pieces[-1]) > room:
            word, cut = pieces[-1], room - used if room > 0 else 1
            hyphen = word.rfind("-", 0, cut) if self.break_on_hyphens else -1
            cut = hyphen + 1 if hyphen > 0 and word[:hyphen].strip("-") else cut
            if self.break_long_words:
                line.append(word[:cut])
                pieces[-1] = word[cut:]
            elif not line:
                line.append(pieces.pop())
        if self.drop_whitespace and line and not line[-1].strip():
            line.pop()
        return line

    def wrap(self, text):
        if self.width <= 0:
            raise ValueError(f"invalid width {self.width!r} (must be > 0)")
        text = text.expandtabs(self.tabsize) if self.expand_tabs else text
        text = re.sub(r"[\t-\r]", " ", text) if self.replace_whitespace else text
        pieces = [
            piece for piece in reversed(re.split(_BREAK if self.break_on_hyphens else "( +)", text)) if piece
        ]
        lines = []
        while pieces:
            margin = self.subsequent_indent if lines else self.initial_indent
            if self.drop_whitespace and lines and not pieces[-1].strip():
                pieces.pop()
            line = self._take_line(pieces, self.width - len(margin))
            if line and len(lines) + 1 == self.max_lines and "".join(pieces).strip():
                return self._truncate(lines, margin, line)
            if line:
                lines.append(margin + "".join(line))
        return lines

    def _truncate(self, lines, margin, line):
        while line and (not line[-1].strip() or len(margin + "".join(line) + self.placeholder) > self.width):
            line.pop()
        if line:
            return [*lines, margin + "".join(line) + self.placeholder]
        if lines and len(lines[-1].rstrip() + self.placeholder) <= self.width:
            return [*lines[:-1], lines[-1].rstrip() + self.placeholder]
        return [*lines, margin + self.placeholder.lstrip()]

    def fill(self, text):
        return "\n".join(self.wrap(text))


def wrap(text, width=70, **options):
    return TextWrapper(width, **options).wrap(text)


def fill(text, width=70, **options):
    return TextWrapper(width, **options).fill(text)


def shorten(text, width, **options):
    return fill(" ".join(text.split()), width, max_lines=1, **options)


def dedent(text):
    lines = [line if line.strip(" \t") else "" for line in text.split("\n")]
    margins = [line[: len(line) - len(line.lstrip(" \t"))] for line in lines if line]
    common = min(margins, key=len, default="")
    while not all(margin.startswith(common) for margin in margins):
        common = common[:-1]
    return "\n".join(line[len(common) :] for line in lines)


def indent(text, prefix, predicate=None):
    return "".join(
        prefix + line if (predicate or str.strip)(line) else line for line in text.splitlines(True)
    )
