ascii_lowercase = "abcdefghijklmnopqrstuvwxyz"
ascii_uppercase = ascii_lowercase.upper()
ascii_letters = ascii_lowercase + ascii_uppercase
digits = "0123456789"
octdigits = digits[:8]
hexdigits = digits + "abcdefABCDEF"
punctuation = "".join(character for character in map(chr, range(33, 127)) if not character.isalnum())
whitespace = " \t\n\r\v\f"
printable = digits + ascii_letters + punctuation + whitespace


def capwords(s, sep=None):
    return (sep or " ").join(word.capitalize() for word in s.split(sep))


class Template:
    delimiter = "$"

    def __init__(self, template):
        self.template = template

    def _fill(self, mapping, keywords, forgiving):
        import re

        def replace(match):
            name = match[2] or match[3]
            if match[1]:
                return self.delimiter
            try:
                if name is None:
                    lines = self.template[: match.end()].splitlines()
                    raise ValueError(
                        f"Invalid placeholder in string: line {len(lines)}, col {len(lines[-1])}"
                    )
                return str(keywords[name] if name in keywords else mapping[name])
            except (KeyError, ValueError):
                if forgiving:
                    return match[0]
                raise

        mark = re.escape(self.delimiter)
        return re.sub(
            mark + "(?:(" + mark + r")|([_a-z]\w*)|\{([_a-z]\w*)\})?",
            replace,
            self.template,
            flags=re.I | re.A,
        )

    def substitute(self, mapping={}, /, **keywords):
        return self._fill(mapping, keywords, False)

    def safe_substitute(self, mapping={}, /, **keywords):
        return self._fill(mapping, keywords, True)
