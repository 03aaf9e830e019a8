"""Lines of an image's name and free text, which people write without the quotes that CSV asks for."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from ...storage.cells import is_number
from ...storage.walk import IMAGE_NAME
from .splitting import Text, head_of

CAPTION_NAME = re.compile(r"\w*caption(s|text)?\d*", re.IGNORECASE)
TEXT_NAME = re.compile(r"(comment|text|sentence|description|prompt)s?\d*|raw|alttext|描述|文本", re.IGNORECASE)
"""Of a column that may hold captions, or any other text."""
SEVERAL_NAME = re.compile(r"labels|tags|classes|categories", re.IGNORECASE)
# Flickr's lists number an image's captions as name.jpg#0.
_NUMBERED = re.compile(r"(?<=\.\w{3})\w?(\.\d+)?(#\d+)$")
_EXTENSION = IMAGE_NAME.pattern.removesuffix("$")
_LINE = re.compile(rf'"?[^\t;|,"]*?{_EXTENSION}(?P<number>#\d+)?"?(?: *(?P<mark>[\t;|,])| )', re.IGNORECASE)
_WORD = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]{1,2}|[\u0e00-\u0e7f]{1,4}|\S+")
_LOOKED_AT = 200


def without_number(name: str) -> str:
    match = _NUMBERED.search(name) if "#" in name else None
    return name[: match.start(2)] if match else name


def word_count(text: str) -> int:
    """0 for a row of numbers, even with a word or two among them."""
    words = _WORD.findall(text)
    numbers = sum(map(is_number, re.split(r"[\s,;]+", text)))
    return 0 if numbers >= max(4, len(words) / 2) or numbers >= len(words) else len(words)


def is_prose(texts: Sequence[str], words: int = 3) -> bool:
    return 2 * sum(word_count(text) >= words for text in texts) > len(texts)


def with_text_quoted(text: Text, separator: str | None) -> tuple[Text, str | None]:
    """The text with each line's last cell in quotes, and its separator. Any other table comes back as it is."""
    start = head_of(text).split("\n", _LOOKED_AT)[:_LOOKED_AT]
    matches = [(number, match) for number, line in enumerate(start) if (match := _LINE.match(line))]
    if not matches:
        return text, separator
    first, mark = matches[0][0], matches[0][1]["mark"] or " "
    if mark == " " and " " in matches[0][1][0].strip():
        return text, separator
    header = next((line for line in reversed(start[:first]) if line.strip(f"{mark} ")), "")
    names = [re.sub(r"[\W_]+", "", name) for name in header.rstrip(f"{mark} ").split(mark)]
    rests = [match.string[match.end() :].rstrip(f"{mark} ") for _, match in matches]
    if any(pattern.fullmatch(names[-1]) for pattern in (CAPTION_NAME, TEXT_NAME, SEVERAL_NAME)):
        width = len(names)
    elif mark in "\t|" and all(mark in rest for rest in rests):
        width = 0
    elif matches[0][1]["number"] or (len(names) == 1 and _is_free_text(rests, mark)):
        width = 2
    else:
        width = 0
    if width not in (2, 3) or separator not in (None, mark):
        return text, separator

    def quoted() -> Iterator[str]:
        for block, after in pairwise(chain(filter(None, text()), [""])):
            lines = (block + after.partition("\n")[0]).split("\n")
            yield "\n".join(
                _quoted(line, mark, width, bool(following) and not _LINE.match(following))
                if _LINE.match(line)
                else line
                for line, following in zip(block.split("\n"), [*lines[1:], ""], strict=True)
            )

    return quoted, mark


def _is_free_text(rests: Sequence[str], mark: str) -> bool:
    """Sentences, where a further column would put its separator in every line, and no space after it."""
    counts = {rest.count(mark) for rest in rests if not rest.startswith('"')}
    if mark != " " and len(counts) == 1 and not all(rest.count(mark) == rest.count(f"{mark} ") for rest in rests):
        return False
    return is_prose([rest.partition(mark)[0] if mark in "\t|" else rest for rest in rests], 4)


def _quoted(line: str, mark: str, width: int, may_go_on: bool) -> str:
    name = _LINE.match(line)
    assert name
    head, rest = line[: name.end()], line[name.end() :]
    if width == 3:
        # One line of Flickr30k lacks the bar after its number.
        if not (count := re.match(rf' *"?(\d+)"?(?: *{re.escape(mark)}| {{2,}})', rest)):
            return line
        head, rest = f"{head}{count[1]}{mark}", rest[count.end() :]
    bare = rest.strip().rstrip(mark)
    if re.fullmatch(rf'"(?:[^"]|"")*+"{"?" * may_go_on}(?:{re.escape(mark)}".*")?', bare):
        return head + rest
    return head + '"' + bare.replace('"', '""') + '"'
