"""Which of a data file's lists of phrases a short text uses, whatever its case and accents."""

import re
import unicodedata
from functools import cached_property

from caes_spiders.text.data import branching, phrases
from caes_spiders.text.stems import Stems

# Latin accents, and the vowel points of Hebrew and Arabic, which writers leave out at will.
OPTIONAL_MARKS = re.compile("[\u0300-\u036f\u0591-\u05c7\u0640\u064b-\u065f\u200e\u200f]")
# Words end in Latin, Greek and Cyrillic. Other scripts join words, or join particles to them.
LETTER = "[a-zß-ɏͰ-ԯ]"
BOUNDARY = f"(?!(?<={LETTER}){LETTER})"
ENDING = re.compile(f"^{LETTER}+")
# Stands for a word's end while the pattern is built. It sorts last, so that longer phrases are tried first.
END = "\U0010ffff"


def plain_form(text: str) -> str:
    """Return a text in lower case and without accents, as `Wording` reads it."""
    if text.isascii():
        return text.lower()
    plain = OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKD", text)).lower()
    return unicodedata.normalize("NFC", plain).replace("ı", "i").replace("’", "'")


class Wording:
    """Some lists of `data/<file>.toml`. A phrase matches whole words, unless it ends in `*`."""

    def __init__(self, file: str, lists: tuple[str, ...]) -> None:
        self.file, self.lists = file, lists

    @cached_property
    def written(self) -> dict[str, str]:
        return {plain_form(phrase): name for name in self.lists for phrase in phrases(self.file, name)}

    @cached_property
    def list_of(self) -> dict[str, str]:
        """For each text that `pattern` matches, the name of its list."""
        return {phrase.removesuffix("*"): name for phrase, name in self.written.items()}

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """A boundary is slow to compile, so phrases share one unless they begin with an open-ended one."""
        stems = tuple(phrase[:-1] for phrase in self.written if phrase.endswith("*"))
        words = [phrase for phrase in self.written if not phrase.endswith("*")]
        marked = sorted([*stems, *(word + END for word in words if word.startswith(stems))])
        others = sorted(word for word in words if not word.startswith(stems))
        choices = [branching(marked).replace(END, BOUNDARY)] if marked else []
        choices += [branching(others) + BOUNDARY] if others else []
        return re.compile(f"{BOUNDARY}(?:{'|'.join(choices)})")

    @cached_property
    def stems(self) -> Stems:
        return Stems(self.list_of)

    def lists_in(self, plain: str) -> list[str]:
        """Return the list of each phrase in a text in its plain form, in the text's order."""
        if not self.stems.occur_in(plain):
            return []
        return [self.list_of[phrase] for phrase in self.pattern.findall(plain)]

    def without(self, plain: str) -> str:
        """Return a text in its plain form with these phrases, and their endings, taken out."""
        first, *others = self.pattern.split(plain)
        return " ".join([first, *(ENDING.sub("", other) for other in others)])

    def list_opening(self, plain: str) -> str | None:
        """Return the list of the phrase that a text in its plain form begins with."""
        found = self.pattern.match(plain)
        return self.list_of[found[0]] if found else None
