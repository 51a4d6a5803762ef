"""Splitting words into the syllables that are sung, by the rules of English spelling."""

import re
import unicodedata
from itertools import pairwise

_LONGEST_WORD = 60
# The long patterns are compiled when they are first used, as most songs have no words.
_VOWELS = "aeiouyæøœаеиоуыэюяіїєαεηιουω"
_ALWAYS_APART = "аеиоуыэюяіїє"
_LETTER_A_NOTE = "[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"
"""Chinese, Japanese and Korean are sung a character to a note."""
_CHARACTER = r"\W*(?:[a-zA-Z0-9']+|\w[ゃゅょっぁぃぅぇぉャュョッァィゥェォー]*)\W*"

_SILENT_E = (
    r"(?<=[^aeiou])(?<![^aeiouylrw]l)(?<![^aeiouyr]r)e(?=$|(?:ly|ful|fully|less|ness|ments?)$|')"
    r"|(?<=[^aeiousxzcg])(?<![cs]h)(?<![^aeiouylrw]l)(?<![^aeiouyr]r)e(?=s$)"
    r"|(?<=[^aeioutd])(?<![^aeiouylrw]l)(?<![^aeiouyr]r)e(?=d$)"
    r"|(?<='[rv])e$|(?<=ic)a(?=lly)|(?<=ev)e(?=ry)|(?<=[gq]u)e(?=[sd]?$)"
)
_FIRST_OF_A_COMPOUND = (
    r"(some|home|life|love|fire|time|side|lone|else|where|there|lake|fore|base|safe|make|eye|"
    r"house|stone|snake|fare|wide|more|nine)(?=[^aeiouy]+[aeiouy]|one$|out$|up$|ache)"
    r"(?<!lover)(?!s?t$|r|d$|s$)|(every|any)(?=one|body|thing|where|day|time|way|more)"
)
_BETWEEN_VOWELS = (
    r"(?<=[aeiouy])(?=ings?$|in'$)|(?<=[^ctsgln]i)(?=a(?!ge)|o(?!n)|u)|(?<=[ct]i)(?=ate|ati)|(?<=^li)(?=on|ar)"
    r"|(?<=[^qg]u)(?=a|i[nd]|e[lt]|ous)|(?<=..[^aeiou]i)(?=e(?:rs?|st)$)|(?<=[dvrlx]i)(?=e(?:t|nce|nt))|(?<=sci)(?=en)|(?<=qui)(?=et)"
    r"|(?<=[^pg]e)(?=o)|(?<=cre)(?=at[eio])|(?<=ide)(?=a)|(?<=po)(?=e[mt])|(?<=re)(?=ali[stz]|act)"
    r"|(?<=[aeou]y)(?=[aou]|e[rt])|(?<=[^aeiouw]y)(?=[ao]|er)|(?<=ti)(?=eth)"
)
_SUFFIX = re.compile(r"(ings?|in'|ly|ful|less|ness|ments?|(?<=[td])ed)$")
_ONSETS = re.compile(r"(?:s[ct]r|spl|thr|[bcfgp]l|[bcdfgpt]r|[cpstw]h|qu|[^aeiouy])?$")
"""The consonants with which a syllable may start."""
_EXCEPTIONS = {
    word.replace("-", ""): tuple(len(part) for part in word.split("-"))
    for word in (
        "dia-mond", "awe-some", "who-ev-er", "sol-dier", "ar-gue",
        "choc-olate", "wednes-day", "gi-ant", "vi-o-lin", "pi-an-o",
        "may-be", "eve-ning", "na-ked", "wick-ed", "rhy-thm", "is-n't", "was-n't", "does-n't",
        "did-n't", "could-n't", "would-n't", "should-n't", "had-n't", "has-n't", "have-n't",
        "aren't", "weren't", "eye", "eyes", "eyed", "ache", "aches", "busi-ness", "ca-fe",
        "rec-i-pe", "ar-e-a", "cha-os", "ev-er", "nev-er", "for-ev-er", "eve-ry", "lov-er",
        "mon-ey", "hon-ey", "bod-y", "cit-y", "ver-y", "an-y", "man-y", "riv-er", "heav-en",
    )
}  # fmt: skip


def syllables(word: str) -> list[str]:
    """Split a word, with its punctuation, into at least one syllable. Joined, they are the word."""
    if re.search(_LETTER_A_NOTE, word):
        found = re.findall(_CHARACTER, word)
        return found if "".join(found) == word else [word]
    if len(word) > _LONGEST_WORD or not (
        letters := re.search(r"[^\W\d_](?:.*[^\W\d_])?(?:(?<=in)['’])?", word)
    ):
        return [word]
    cuts = [0, *(letters.start() + cut for cut in _cuts(letters[0])), len(word)]
    return [word[start:stop] for start, stop in pairwise(cuts)]


def _cuts(word: str) -> list[int]:
    """Where each syllable but the first starts."""
    plain = "".join(_plain(letter) for letter in word)
    if sizes := _EXCEPTIONS.get(plain):
        return [sum(sizes[:count]) for count in range(1, len(sizes))]
    if first := re.match(_FIRST_OF_A_COMPOUND, plain):
        cut = first.end()
        return [*_cuts(word[:cut]), cut, *(cut + later for later in _cuts(word[cut:]))]
    cores = _vowel_groups(word, plain)
    return [_cut(plain, one.stop, other.start) for one, other in pairwise(cores)]


def _plain(letter: str) -> str:
    if letter.lower() == "й":  # a consonant, though it is written as a vowel with a mark
        return "j"
    return "'" if letter == "’" else unicodedata.normalize("NFD", letter.lower())[0]


def _vowel_groups(word: str, plain: str) -> list[range]:
    """The vowels of each syllable."""
    is_english = word.replace("’", "'").isascii()
    silent = {found.start() for found in re.finditer(_SILENT_E, plain)} if is_english else set()
    apart = {found.start() for found in re.finditer(_BETWEEN_VOWELS, plain)}
    groups: list[range] = []
    for place, letter in enumerate(plain):
        is_consonant = not place and re.match("y[aeiou]", plain)
        ends_gue = letter == "u" and plain[place - 1 : place] in ("g", "q") and place + 1 in silent
        if letter not in _VOWELS or is_consonant or ends_gue or (place in silent and groups):
            continue
        stands_alone = place in apart or letter in _ALWAYS_APART or word[place] in "ëï"
        if groups and groups[-1].stop == place and not stands_alone:
            groups[-1] = range(groups[-1].start, place + 1)
        else:
            groups.append(range(place, place + 1))
    return groups


def _cut(word: str, start: int, stop: int) -> int:
    """Where to part the consonants from `start` to `stop`: burn-ing, run-ning, ta-ble."""
    between = word[start:stop]
    is_doubled = len(between) == 2 and between[0] == between[1] and between[0] not in "lsfz"
    if (suffix := _SUFFIX.search(word, start)) and suffix.start() <= stop:
        return suffix.start() - is_doubled * (suffix.start() == stop)
    if between in ("ck", "x", "w", "th", "gh") and word[:stop] != "aw":
        return stop
    if between.endswith("l") and len(between) > 1 and word[stop:] in ("e", "es", "ed"):
        return stop - 2 + between.endswith("ckl")
    onset = _ONSETS.search(between)
    return start + (onset.start() if onset else 0)
